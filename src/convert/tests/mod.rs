//! Tests of conversion, by the kind of value.

mod check;
mod conventions;
mod declarations;
mod literals;
mod moments;
mod numbers;
mod properties;
mod text;
