//! Numbers as they are written.

use std::fmt;
use std::rc::Rc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Num, ToPrimitive, Zero};

/// Longer numerals take too long to convert.
const DIGIT_LIMIT: usize = 100_000;
/// With a larger one, a few characters of text would take long to convert.
const EXPONENT_LIMIT: u32 = 1_000;
const TOO_LONG: &str = "a number may have at most 100,000 digits";
pub(super) const NO_COMPLEX: &str = "complex numbers are not supported";
const EXPONENT_MARKERS: [char; 10] = ['e', 'E', 'd', 'D', 'f', 'F', 's', 'S', 'l', 'L'];

/// A real number. An exact one always has the first variant that can hold it.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Small(i64),
    Big(Rc<BigInt>),
    Ratio(Rc<BigRational>),
    Float(f64),
}

impl From<BigInt> for Number {
    fn from(integer: BigInt) -> Number {
        integer.to_i64().map_or_else(|| Number::Big(Rc::new(integer)), Number::Small)
    }
}

impl From<BigRational> for Number {
    fn from(ratio: BigRational) -> Number {
        if ratio.is_integer() { ratio.into_raw().0.into() } else { Number::Ratio(Rc::new(ratio)) }
    }
}

impl Number {
    /// The number that a token spells, `None` if it spells none, or why we cannot take it.
    pub fn parse(token: &str, radix: u32) -> Result<Option<Number>, &'static str> {
        let prefix = token.get(..2).map(str::to_ascii_lowercase);
        let rest = |radix| Number::parse(&token[2..], radix);
        match prefix.as_deref() {
            Some("#b" | "#o" | "#d" | "#x" | "#e" | "#i") if token.matches('#').nth(2).is_some() => Ok(None),
            Some("#b") => rest(2),
            Some("#o") => rest(8),
            Some("#d") => rest(10),
            Some("#x") => rest(16),
            Some("#i") => Ok(rest(radix)?.map(|number| Number::Float(number.to_float()))),
            Some("#e") => Ok(exactly(&token[2..], rest(radix)?)?.filter(|number| !matches!(number, Number::Float(_)))),
            _ if is_complex(token, radix) => Err(NO_COMPLEX),
            _ => parse_real(token, radix),
        }
    }

    /// Like [`Number::parse`], but `0.1` is a tenth, and only `#i0.1` the float nearest to it.
    pub(super) fn parse_exact(token: &str) -> Result<Option<Number>, &'static str> {
        exactly(token, Number::parse(token, 10)?)
    }

    pub fn to_float(&self) -> f64 {
        match self {
            Number::Small(integer) => *integer as f64,
            Number::Big(integer) => integer.to_f64().unwrap_or(f64::NAN),
            Number::Ratio(ratio) => ratio.to_f64().unwrap_or(f64::NAN),
            Number::Float(float) => *float,
        }
    }

    /// The exact value, which infinities and NaN lack.
    pub fn to_ratio(&self) -> Option<BigRational> {
        match self {
            Number::Small(integer) => Some(BigInt::from(*integer).into()),
            Number::Big(integer) => Some(BigInt::clone(integer).into()),
            Number::Ratio(ratio) => Some(BigRational::clone(ratio)),
            Number::Float(float) => BigRational::from_float(*float),
        }
    }
}

/// The exact value of a token, if it is a decimal numeral that was `parsed` as a float. Otherwise `parsed`.
fn exactly(token: &str, parsed: Option<Number>) -> Result<Option<Number>, &'static str> {
    if !matches!(parsed, Some(Number::Float(_))) || token.contains(['#', 'n']) {
        return Ok(parsed);
    }
    let (mantissa, exponent) = token.split_once(EXPONENT_MARKERS).unwrap_or((token, "0"));
    let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let exponent = exponent.parse().ok().filter(|exponent: &i32| exponent.unsigned_abs() <= EXPONENT_LIMIT);
    let exponent = exponent.ok_or("an exact number's exponent may be at most 1,000")?;
    if mantissa.len() > DIGIT_LIMIT {
        return Err(TOO_LONG);
    }
    let scale = BigRational::from(BigInt::from(10)).pow(exponent - places as i32);
    Ok(mantissa.replace('.', "").parse::<BigInt>().ok().map(|digits| (scale * digits).into()))
}

fn parse_real(token: &str, radix: u32) -> Result<Option<Number>, &'static str> {
    let unsigned = token.strip_prefix(['+', '-']).unwrap_or(token);
    let all_digits = |text: &str| !text.is_empty() && text.chars().all(|digit| digit.is_digit(radix));
    let integer = |text: &str| match text.len() {
        ..=DIGIT_LIMIT => BigInt::from_str_radix(text, radix).map_err(|_| "this number is malformed"),
        _ => Err(TOO_LONG),
    };
    if all_digits(unsigned) {
        return Ok(Some(match i64::from_str_radix(token, radix) {
            Ok(small) => Number::Small(small),
            Err(_) => integer(token)?.into(),
        }));
    }
    if let Some((numerator, denominator)) = unsigned.split_once('/')
        && all_digits(numerator)
        && all_digits(denominator)
    {
        let numerator = integer(&token[..token.len() - denominator.len() - 1])?;
        let denominator = integer(denominator)?;
        if denominator.is_zero() {
            return Err("this fraction divides by zero");
        }
        return Ok(Some(BigRational::new(numerator, denominator).into()));
    }
    let float = match token {
        "+inf.0" => Some(f64::INFINITY),
        "-inf.0" => Some(f64::NEG_INFINITY),
        "+nan.0" | "-nan.0" => Some(f64::NAN),
        _ if radix == 10 && unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
            token.replace(EXPONENT_MARKERS, "e").parse().ok()
        }
        _ => None,
    };
    Ok(float.map(Number::Float))
}

fn is_complex(token: &str, radix: u32) -> bool {
    let Some(parts) = token.strip_suffix('i') else { return false };
    let Some(sign) = parts.rfind(['+', '-']) else { return false };
    let is_real = |part| matches!(parse_real(part, radix), Ok(Some(_)));
    (sign == 0 || is_real(&parts[..sign])) && (sign + 1 == parts.len() || is_real(&parts[sign..]))
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Small(integer) => integer.fmt(f),
            Number::Big(integer) => integer.fmt(f),
            Number::Ratio(ratio) => ratio.fmt(f),
            Number::Float(float) if float.is_nan() => f.write_str("+nan.0"),
            Number::Float(float) if float.is_infinite() => f.write_str(if *float > 0.0 { "+inf.0" } else { "-inf.0" }),
            Number::Float(float) => write_finite(f, *float),
        }
    }
}

/// Racket's choice between positional and scientific notation.
fn write_finite(f: &mut fmt::Formatter<'_>, float: f64) -> fmt::Result {
    let scientific = format!("{float:e}");
    let (mantissa, exponent) = scientific.split_once('e').ok_or(fmt::Error)?;
    let exponent: i32 = exponent.parse().map_err(|_| fmt::Error)?;
    let digits = mantissa.chars().filter(char::is_ascii_digit).count() as i32;
    let positional =
        if exponent < 0 { exponent > -5 } else { exponent < 14 || (exponent < 21 && exponent - digits < 3) };
    match (positional, float.fract() == 0.0) {
        (true, true) => write!(f, "{float}.0"),
        (true, false) => write!(f, "{float}"),
        (false, _) => write!(f, "{mantissa}e{exponent:+}"),
    }
}
