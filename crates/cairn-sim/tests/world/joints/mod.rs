//! Joints against known answers. Most tests run in each [`Workshop`](workshop::Workshop).

mod breaking;
mod changes;
mod couplings;
mod hinges;
mod input;
mod loads;
mod machinery;
mod pins;
mod sliders;
mod sockets;
mod tethers;
mod welds;
mod workshop;
