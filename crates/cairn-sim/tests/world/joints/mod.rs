//! Joints against known answers.

mod pins;
