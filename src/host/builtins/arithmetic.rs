//! Racket's rules for exact and inexact real numbers.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::{BigRational, Rational64};
use num_traits::{Pow, Signed, ToPrimitive, Zero};

use crate::host::value::ExceptionKind;
use crate::host::{Exception, Fallible, limits};
use crate::syntax::Diagnostic;
use crate::syntax::Number::{self, Big, Float, Ratio, Small};

/// Nothing can interrupt one operation on numbers, so their size is what keeps it short.
const BIT_LIMIT: u64 = 1 << 20;

fn bits(number: &Number) -> u64 {
    match number {
        Small(integer) => u64::from(64 - integer.unsigned_abs().leading_zeros()),
        Big(integer) => integer.bits(),
        // Reducing a fraction costs far more than multiplying.
        Ratio(ratio) => 8 * (ratio.numer().bits() + ratio.denom().bits()),
        Float(_) => 0,
    }
}

fn check_size(bits: u64) -> Fallible<()> {
    limits::charge_for_items(bits.min(BIT_LIMIT) as usize);
    if bits > BIT_LIMIT {
        return Err(Exception::refusal("the result would be over the limit of about 300,000 digits"));
    }
    Ok(())
}

fn as_big(number: &Number) -> Option<BigInt> {
    match number {
        Small(integer) => Some((*integer).into()),
        Big(integer) => Some(BigInt::clone(integer)),
        _ => None,
    }
}

/// An exact number whose parts are so short that one operation on two of them cannot overflow.
fn as_short(number: &Number) -> Option<Rational64> {
    let (above, below) = match number {
        Small(integer) => (*integer, 1),
        Ratio(ratio) => (ratio.numer().to_i64()?, ratio.denom().to_i64()?),
        _ => return None,
    };
    (above.unsigned_abs().max(below as u64) < 1 << 30).then(|| Rational64::new_raw(above, below))
}

fn from_short(ratio: Rational64) -> Number {
    match ratio.into_raw() {
        (integer, 1) => Small(integer),
        (above, below) => BigRational::new_raw(above.into(), below.into()).into(),
    }
}

pub fn is_exact(number: &Number) -> bool {
    !matches!(number, Float(_))
}

pub fn is_integer(number: &Number) -> bool {
    matches!(number, Small(_) | Big(_)) || matches!(number, Float(float) if float.fract() == 0.0)
}

fn refuse(what: &str, given: &Number) -> Exception {
    Exception::expected(what, &given.clone().into())
}

pub fn exact(number: &Number) -> Fallible<BigRational> {
    limits::charge_for_items(bits(number) as usize);
    number.to_ratio().ok_or_else(|| refuse("a finite number", number))
}

/// The value of an integer, be it inexact.
pub fn integer(number: &Number) -> Fallible<BigInt> {
    if let Some(integer) = as_big(number) {
        limits::charge_for_items(integer.bits() as usize);
        return Ok(integer);
    }
    if is_integer(number) { Ok(exact(number)?.into_raw().0) } else { Err(refuse("an integer", number)) }
}

/// The result, made inexact if any operand was.
pub fn with_exactness_of(result: Number, operands: &[&Number]) -> Number {
    if operands.iter().all(|operand| is_exact(operand)) { result } else { Float(result.to_float()) }
}

/// Applies an operation in the narrowest kind of number that holds both operands.
macro_rules! combine {
    ($a:expr, $operator:tt, $b:expr) => {
        match ($a, $b) {
            (Float(_), _) | (_, Float(_)) => Float($a.to_float() $operator $b.to_float()),
            _ if let (Some(a), Some(b)) = (as_short($a), as_short($b)) => from_short(a $operator b),
            _ if let (Some(a), Some(b)) = (as_big($a), as_big($b)) => Number::from(a $operator b),
            _ => check_size(bits($a).max(bits($b))).and_then(|()| Ok(Number::from(exact($a)? $operator exact($b)?)))?,
        }
    };
}

pub fn add(a: &Number, b: &Number) -> Fallible<Number> {
    Ok(match (a, b) {
        (Small(0), other) | (other, Small(0)) => other.clone(),
        (Small(a), Small(b)) if let Some(sum) = a.checked_add(*b) => Small(sum),
        _ => combine!(a, +, b),
    })
}

pub fn subtract(a: &Number, b: &Number) -> Fallible<Number> {
    Ok(match (a, b) {
        (Small(0), Float(float)) => Float(-float),
        (Small(a), Small(b)) if let Some(difference) = a.checked_sub(*b) => Small(difference),
        _ => combine!(a, -, b),
    })
}

pub fn multiply(a: &Number, b: &Number) -> Fallible<Number> {
    if let (Small(a), Small(b)) = (a, b)
        && let Some(product) = a.checked_mul(*b)
    {
        return Ok(Small(product));
    }
    check_size(bits(a) + bits(b))?;
    Ok(if *a == Small(0) || *b == Small(0) { Small(0) } else { combine!(a, *, b) })
}

fn division_by_zero(name: &str) -> Exception {
    Exception::new(ExceptionKind::DivisionByZero, Diagnostic::new(format!("{name}: division by zero")))
}

pub fn divide(a: &Number, b: &Number) -> Fallible<Number> {
    Ok(match (a, b) {
        (_, Small(0)) => return Err(division_by_zero("/")),
        (Small(0), _) => Small(0),
        (Float(_), _) | (_, Float(_)) => Float(a.to_float() / b.to_float()),
        _ if let (Some(a), Some(b)) = (as_short(a), as_short(b)) => from_short(a / b),
        _ => (exact(a)? / exact(b)?).into(),
    })
}

/// One of the three divisions of integers.
pub fn divide_integers(
    name: &str,
    [a, b]: [Number; 2],
    small: impl Fn(&i64, &i64) -> i64,
    big: impl Fn(&BigInt, &BigInt) -> BigInt,
) -> Fallible<Number> {
    if let (Small(a), Small(b @ (..-1 | 1..))) = (&a, &b) {
        return Ok(Small(small(a, b)));
    }
    let (dividend, divisor) = (integer(&a)?, integer(&b)?);
    match a {
        _ if divisor.is_zero() => Err(division_by_zero(name)),
        Small(0) => Ok(a),
        _ if is_exact(&a) && is_exact(&b) => Ok(big(&dividend, &divisor).into()),
        _ if name == "quotient" => Ok(Float((a.to_float() / b.to_float()).trunc())),
        _ if matches!(b, Small(1 | -1)) => Ok(Small(0)),
        _ => on_integers(&Float(a.to_float()), &Float(b.to_float()), big),
    }
}

pub fn on_integers(a: &Number, b: &Number, operation: impl Fn(&BigInt, &BigInt) -> BigInt) -> Fallible<Number> {
    Ok(with_exactness_of(operation(&integer(a)?, &integer(b)?).into(), &[a, b]))
}

/// `None` with NaN.
pub fn compare(a: &Number, b: &Number) -> Option<Ordering> {
    match (a, b) {
        (Small(a), Small(b)) => Some(a.cmp(b)),
        (Float(a), Float(b)) => a.partial_cmp(b),
        // These integers are floats exactly.
        (Small(-0xffff_ffff..=0xffff_ffff), Float(_)) | (Float(_), Small(-0xffff_ffff..=0xffff_ffff)) => {
            a.to_float().partial_cmp(&b.to_float())
        }
        _ if let (Some(a), Some(b)) = (as_short(a), as_short(b)) => {
            (a.numer() * b.denom()).partial_cmp(&(b.numer() * a.denom()))
        }
        _ => match (a.to_ratio(), b.to_ratio()) {
            (Some(a), Some(b)) => Some(a.cmp(&b)),
            (None, _) => a.to_float().partial_cmp(&0.0),
            (_, None) => 0.0.partial_cmp(&b.to_float()),
        },
    }
}

pub fn sign(number: &Number) -> Option<Ordering> {
    compare(number, &Small(0))
}

/// `max` for `Ordering::Greater`, and `min` for `Ordering::Less`.
pub fn extreme(a: &Number, b: &Number, wanted: Ordering) -> Number {
    let Some(order) = compare(b, a) else { return Float(f64::NAN) };
    with_exactness_of(if order == wanted { b } else { a }.clone(), &[a, b])
}

pub fn absolute(number: &Number) -> Fallible<Number> {
    match number {
        Float(float) => Ok(Float(float.abs())),
        _ if sign(number) == Some(Ordering::Less) => subtract(&Small(0), number),
        _ => Ok(number.clone()),
    }
}

pub fn rounded(number: Number, of_ratio: fn(&BigRational) -> BigRational, of_float: fn(f64) -> f64) -> Number {
    match number {
        Ratio(ratio) => of_ratio(&ratio).into(),
        Float(float) => Float(of_float(float)),
        integer => integer,
    }
}

pub fn round_to_even(ratio: &BigRational) -> BigRational {
    let (away, is_tie) = (ratio.round(), *ratio.denom() == BigInt::from(2));
    if is_tie && away.numer().is_odd() { away - ratio.signum() } else { away }
}

fn not_real() -> Exception {
    Exception::refusal("the result is a complex number, and those are not supported")
}

/// A function of floats that is exact at one point, as `(sin 0)` is.
pub fn transcendental(number: &Number, function: fn(f64) -> f64, (input, output): (i64, i64)) -> Fallible<Number> {
    match function(number.to_float()) {
        _ if *number == Small(input) => Ok(Small(output)),
        result if result.is_nan() && number.to_float().is_finite() => Err(not_real()),
        result => Ok(Float(result)),
    }
}

pub fn square_root(number: &Number) -> Fallible<Number> {
    if sign(number) == Some(Ordering::Less) {
        return Err(not_real());
    }
    let root = |ratio: BigRational| {
        Some(BigRational::new(ratio.numer().sqrt(), ratio.denom().sqrt())).filter(|root| root * root == ratio)
    };
    let exact_root = match number {
        Small(square) => Some(square.isqrt()).filter(|root| root * root == *square).map(Small),
        Float(_) => None,
        _ => number.to_ratio().and_then(root).map(Number::from),
    };
    Ok(exact_root.unwrap_or_else(|| Float(number.to_float().sqrt())))
}

pub fn power(base: &Number, exponent: &Number) -> Fallible<Number> {
    match (base, exponent) {
        (_, Small(0)) | (Small(1), _) => Ok(Small(1)),
        (Small(0), _) if sign(exponent) == Some(Ordering::Less) => Err(division_by_zero("expt")),
        (Small(0), _) if sign(exponent) == Some(Ordering::Greater) => Ok(Small(0)),
        (Small(base), Small(times @ 1..64)) if let Some(product) = base.checked_pow(*times as u32) => {
            Ok(Small(product))
        }
        (Small(-1), Small(_) | Big(_)) => Ok(Small(if integer(exponent)?.is_odd() { -1 } else { 1 })),
        (Small(_) | Big(_) | Ratio(_), Small(_) | Big(_)) => {
            let times = integer(exponent)?.abs().to_u64().unwrap_or(u64::MAX);
            check_size((bits(base) - 1).saturating_mul(times))?;
            let product = Pow::pow(exact(base)?, times);
            Ok(if sign(exponent) == Some(Ordering::Less) { product.recip() } else { product }.into())
        }
        (_, Ratio(half)) if **half == BigRational::new(1.into(), 2.into()) => square_root(base),
        _ if base.to_float() < 0.0 && !is_integer(exponent) => Err(not_real()),
        _ => Ok(Float(base.to_float().powf(exponent.to_float()))),
    }
}

pub fn shift(number: &Number, places: i64) -> Fallible<Number> {
    match (number, places) {
        (Small(word), -63..=0) => return Ok(Small(word >> -places)),
        (Small(word), 1..63) if let Some(shifted) = word.checked_mul(1 << places) => return Ok(Small(shifted)),
        _ => check_size(bits(number).saturating_add_signed(places))?,
    }
    let number = integer(number)?;
    Ok(if places < 0 { number >> places.unsigned_abs() } else { number << places }.into())
}
