use std::cmp::Ordering::{self, Equal, Greater, Less};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;

use super::arithmetic::*;
use crate::host::{Exception, Fallible, FromValue, Native, Rest, Value, View, natives};
use crate::syntax::Number::{self, Big, Float, Small};

pub const NATIVES: &[Native] = natives! {
    "+"(terms: &[Value]) => on_two(terms, i64::checked_add, |a, b| a + b).map_or_else(|| combine(0, terms, add), Ok)?;
    "*"(factors: &[Value]) => on_two(factors, i64::checked_mul, |a, b| a * b).map_or_else(|| combine(1, factors, multiply), Ok)?;
    "-"(terms: &[Value]) => on_two(terms, i64::checked_sub, |a, b| a - b).map_or_else(|| invert(0, terms, subtract), Ok)?;
    "/"(terms: &[Value]) => invert(1, terms, divide)?;
    "="(numbers: &[Value]) => ordered(numbers, Ordering::is_eq)?;
    "<"(numbers: &[Value]) => ordered(numbers, Ordering::is_lt)?;
    ">"(numbers: &[Value]) => ordered(numbers, Ordering::is_gt)?;
    "<="(numbers: &[Value]) => ordered(numbers, Ordering::is_le)?;
    ">="(numbers: &[Value]) => ordered(numbers, Ordering::is_ge)?;
    "add1"(number: Number) => add(&number, &Small(1))?;
    "sub1"(number: Number) => add(&number, &Small(-1))?;
    "quotient"(a: Number, b: Number) => divide_integers("quotient", [a, b], |a, b| a / b, |a, b| a / b)?;
    "remainder"(a: Number, b: Number) => divide_integers("remainder", [a, b], |a, b| a % b, |a, b| a % b)?;
    "modulo"(a: Number, b: Number) => divide_integers("modulo", [a, b], Integer::mod_floor, Integer::mod_floor)?;
    "gcd"(integers: &[Value]) => fold(Small(0), integers, |a, b| on_integers(a, b, Integer::gcd))?;
    "lcm"(integers: &[Value]) => fold(Small(1), integers, |a, b| multiply(a, b).and(on_integers(a, b, Integer::lcm)))?;
    "max"(first: Value, others: &[Value]) => most(first, others, Greater)?;
    "min"(first: Value, others: &[Value]) => most(first, others, Less)?;
    "abs" | "magnitude"(number: Number) => absolute(&number)?;
    "sgn"(number: Number) => sign(&number).map_or(number.clone(), |sign| with_exactness_of(Small(sign as i64), &[&number]));
    "sqr"(number: Number) => multiply(&number, &number)?;
    "sqrt"(number: Number) => square_root(&number)?;
    "integer-sqrt"(number: Number) => {
        square_root(&number).and(on_integers(&number, &number, |square, _| square.magnitude().sqrt().into()))?
    };
    "expt"(base: Number, exponent: Number) => power(&base, &exponent)?;
    "exp"(number: Number) => transcendental(&number, f64::exp, (0, 1))?;
    "log"(number: Number, base: Option<Number>) => logarithm(&number, base)?;
    "sin"(angle: Number) => transcendental(&angle, f64::sin, (0, 0))?;
    "cos"(angle: Number) => transcendental(&angle, f64::cos, (0, 1))?;
    "tan"(angle: Number) => transcendental(&angle, f64::tan, (0, 0))?;
    "asin"(number: Number) => transcendental(&number, f64::asin, (0, 0))?;
    "acos"(number: Number) => transcendental(&number, f64::acos, (1, 0))?;
    "atan"(y: Number, x: Option<Number>) => match (&y, x) {
        (_, None) => transcendental(&y, f64::atan, (0, 0))?,
        // The angle is exactly 0, or there is none.
        (Small(0), Some(x)) if is_exact(&x) && sign(&x) != Some(Less) => divide(&y, &x)?,
        (_, Some(x)) => Float(y.to_float().atan2(x.to_float())),
    };
    "floor"(number: Number) => rounded(number, BigRational::floor, f64::floor);
    "ceiling"(number: Number) => rounded(number, BigRational::ceil, f64::ceil);
    "truncate"(number: Number) => rounded(number, BigRational::trunc, f64::trunc);
    "round"(number: Number) => rounded(number, round_to_even, f64::round_ties_even);
    "numerator"(number: Number) => with_exactness_of(exact(&number)?.into_raw().0.into(), &[&number]);
    "denominator"(number: Number) => with_exactness_of(exact(&number)?.into_raw().1.into(), &[&number]);
    "exact->inexact"(number: Value) => match number.get()? {
        Float(_) => number,
        exact => exact.to_float().into(),
    };
    "inexact->exact"(number: Value) => match number.get()? {
        Float(float) if float.fract() == 0.0 && float.abs() < 1e18 => (float as i64).into(),
        float @ Float(_) => Number::from(exact(&float)?).into(),
        _ => number,
    };
    "bitwise-and"(integers: &[Value]) => match on_two_words(integers, |a, b| Some(a & b)) {
        Some(word) => word,
        None => fold(Small(-1), integers, |a, b| on_bits(a, b, |a, b| a & b))?,
    };
    "bitwise-ior"(integers: &[Value]) => match on_two_words(integers, |a, b| Some(a | b)) {
        Some(word) => word,
        None => fold(Small(0), integers, |a, b| on_bits(a, b, |a, b| a | b))?,
    };
    "bitwise-xor"(integers: &[Value]) => match on_two_words(integers, |a, b| Some(a ^ b)) {
        Some(word) => word,
        None => fold(Small(0), integers, |a, b| on_bits(a, b, |a, b| a ^ b))?,
    };
    "bitwise-not"(number: Number) => if let Small(word) = number { Small(!word) } else { (!integer(exact_only(&number)?)?).into() };
    "arithmetic-shift"(number: Number, places: i64) => shift(exact_only(&number)?, places)?;

    "number?" | "real?" | "complex?"(value: &Value) => value.is::<Number>();
    "rational?"(value: &Value) => satisfies(value, |number| number.to_ratio().is_some());
    "integer?"(value: &Value) => satisfies(value, is_integer);
    "exact-integer?"(value: &Value) => satisfies(value, |number| matches!(number, Small(_) | Big(_)));
    "exact-nonnegative-integer?" | "natural?"(value: &Value) => matches!(integer_sign(value), Some(Equal | Greater));
    "exact-positive-integer?"(value: &Value) => integer_sign(value) == Some(Greater);
    "exact?"(number: Number) => is_exact(&number);
    "inexact?"(number: Number) => !is_exact(&number);
    "zero?"(number: Number) => sign(&number) == Some(Equal);
    "positive?"(number: Number) => sign(&number) == Some(Greater);
    "negative?"(number: Number) => sign(&number) == Some(Less);
    "even?"(number: Number) => is_even(&number)?;
    "odd?"(number: Number) => !is_even(&number)?;
    "nan?"(number: f64) => number.is_nan();
    "infinite?"(number: Number) => matches!(number, Float(float) if float.is_infinite());

    "number->string"(number: Number, radix: Option<&Value>) => spell(&number, checked_radix(radix)?)?;
    "string->number"(text: String, radix: Option<&Value>) => match Number::parse(&text, checked_radix(radix)?) {
        Err(_) if text.ends_with("/0") => None,
        parsed => parsed.map_err(Exception::refusal)?,
    };
};

/// The usual case of two small integers.
#[inline(always)]
fn on_two_words(operands: &[Value], operation: impl Fn(i64, i64) -> Option<i64>) -> Option<Value> {
    let [a, b] = operands else { return None };
    operation(a.as_integer()?, b.as_integer()?).map(Value::from)
}

/// That, or the usual case with floats. An exact 0 or 1 has rules of its own.
#[inline(always)]
fn on_two(
    operands: &[Value],
    exact: impl Fn(i64, i64) -> Option<i64>,
    inexact: impl Fn(f64, f64) -> f64,
) -> Option<Value> {
    let float = |operand: &Value| match operand.view() {
        View::Float(float) => Some(float),
        View::Integer(integer @ (..0 | 2..)) => Some(integer as f64),
        _ => None,
    };
    match operands {
        [a, b] if a.as_integer().is_none() || b.as_integer().is_none() => Some(inexact(float(a)?, float(b)?).into()),
        _ => on_two_words(operands, exact),
    }
}

#[inline(never)]
fn fold(start: Number, operands: &[Value], operation: fn(&Number, &Number) -> Fallible<Number>) -> Fallible {
    let mut result = start;
    for operand in operands {
        result = operation(&result, &operand.get()?)?;
    }
    Ok(result.into())
}

/// `+` and `*`. Here and below, an operand that the others leave as it is stays `eq?` to the result, as in Racket.
#[inline(never)]
fn combine(identity: i64, operands: &[Value], operation: fn(&Number, &Number) -> Fallible<Number>) -> Fallible {
    let mut others = operands.iter().filter(|operand| operand.as_integer() != Some(identity));
    match (others.next(), others.next()) {
        (Some(only), None) if only.is::<Number>() => Ok(only.clone()),
        _ => fold(Small(identity), operands, operation),
    }
}

/// `max` and `min`. Of equal operands, they give the last.
fn most(mut best: Value, others: &[Value], wanted: Ordering) -> Fallible {
    best.get::<Number>()?;
    for other in others {
        let (old, new) = (best.get()?, other.get()?);
        let result = extreme(&old, &new, wanted);
        if result == new {
            best = other.clone();
        } else if result != old {
            best = result.into();
        }
    }
    Ok(best)
}

/// `-` and `/`, which apply a single operand to the identity.
#[inline(never)]
fn invert(identity: i64, operands: &[Value], operation: fn(&Number, &Number) -> Fallible<Number>) -> Fallible {
    match operands {
        [] => Err(no_operands()),
        [_] => fold(Small(identity), operands, operation),
        [first, second] if second.as_integer() == Some(identity) && first.is::<Number>() => Ok(first.clone()),
        [first, others @ ..] => fold(first.get()?, others, operation),
    }
}

fn no_operands() -> Exception {
    Exception::arity(crate::syntax::Arity::at_least(1), 0)
}

#[inline(always)]
fn ordered(operands: &[Value], relation: fn(Ordering) -> bool) -> Fallible<bool> {
    if let [a, b] = operands
        && let (Some(a), Some(b)) = (a.as_integer(), b.as_integer())
    {
        return Ok(relation(a.cmp(&b)));
    }
    all_ordered(operands, relation)
}

#[inline(never)]
fn all_ordered(mut operands: &[Value], relation: fn(Ordering) -> bool) -> Fallible<bool> {
    if let [a, b] = operands {
        return Ok(compare(&a.get()?, &b.get()?).is_some_and(relation));
    }
    let first = operands.split_off_first().ok_or_else(no_operands)?.get()?;
    let Rest(others) = crate::host::Parameter::take(&mut operands)?;
    Ok(super::common::chained(first, &others, |a, b| compare(a, b).is_some_and(relation)))
}

fn satisfies(value: &Value, test: impl Fn(&Number) -> bool) -> bool {
    Number::from_value(value).is_some_and(|number| test(&number))
}

/// `None` for anything but an exact integer.
fn integer_sign(value: &Value) -> Option<Ordering> {
    sign(&Number::from_value(value).filter(|number| matches!(number, Small(_) | Big(_)))?)
}

fn is_even(number: &Number) -> Fallible<bool> {
    if let Small(small) = number { Ok(small.is_even()) } else { Ok(integer(number)?.is_even()) }
}

fn exact_only(number: &Number) -> Fallible<&Number> {
    if is_exact(number) { Ok(number) } else { Err(Exception::expected("an exact integer", &number.clone().into())) }
}

fn on_bits(a: &Number, b: &Number, operation: impl Fn(&BigInt, &BigInt) -> BigInt) -> Fallible<Number> {
    on_integers(a, exact_only(b)?, operation)
}

fn logarithm(number: &Number, base: Option<Number>) -> Fallible<Number> {
    let natural = |operand: &Number| match operand {
        Small(0) => divide(&Small(1), operand),
        _ => transcendental(operand, f64::ln, (1, 0)),
    };
    base.map_or_else(|| natural(number), |base| divide(&natural(number)?, &natural(&base)?))
}

fn checked_radix(radix: Option<&Value>) -> Fallible<u32> {
    let Some(radix) = radix else { return Ok(10) };
    let known = radix.as_integer().filter(|radix| [2, 8, 10, 16].contains(radix));
    known.map(|radix| radix as u32).ok_or_else(|| Exception::expected("a radix of 2, 8, 10 or 16", radix))
}

pub fn spell(number: &Number, radix: u32) -> Fallible<String> {
    match number {
        _ if radix == 10 => Ok(number.to_string()),
        Float(_) => Err(Exception::refusal("an inexact number can be written only in base 10")),
        _ => {
            let (above, below) = exact(number)?.into_raw();
            let below = (below != BigInt::from(1)).then(|| format!("/{}", below.to_str_radix(radix)));
            Ok(above.to_str_radix(radix) + &below.unwrap_or_default())
        }
    }
}
