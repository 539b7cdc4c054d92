//! Named arrays, in the safetensors format.

use std::collections::BTreeMap;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::damaged;
use crate::order::gathered;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tensors(pub BTreeMap<String, Tensor>);

/// A tensor is row-major. In a run file, its first axis is the run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tensor {
    pub kind: Words,
    pub shape: Vec<usize>,
    pub words: Vec<u32>,
}

/// The data type says what each 32 bits of a tensor stand for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Words {
    Floats,
    Whole,
}

impl Tensors {
    /// The tensor of this name, which must have this shape.
    pub fn get(&self, name: &str, shape: &[usize]) -> Result<&[u32]> {
        match self.0.get(name) {
            Some(tensor) if tensor.shape == shape => Ok(&tensor.words),
            Some(tensor) => {
                Err(damaged(name, format!("its shape is {:?}, not {shape:?}", tensor.shape)))
            }
            None => Err(damaged(name, "it is missing")),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let views = self.0.iter().map(|(name, tensor)| {
            let dtype = if tensor.kind == Words::Floats { Dtype::F32 } else { Dtype::U32 };
            let view =
                TensorView::new(dtype, tensor.shape.clone(), bytemuck::cast_slice(&tensor.words));
            (name, view.expect("a tensor's shape fits its words"))
        });
        safetensors::serialize(views, None).expect("the header is small")
    }

    pub fn read(bytes: &[u8]) -> std::result::Result<Self, SafeTensorError> {
        let tensor = |(name, view): (&str, TensorView)| {
            let kind = match view.dtype() {
                Dtype::F32 => Words::Floats,
                Dtype::U32 => Words::Whole,
                _ => return Err(SafeTensorError::TensorInvalidInfo),
            };
            let words = bytemuck::pod_collect_to_vec(view.data());
            Ok((name.into(), Tensor { kind, shape: view.shape().into(), words }))
        };
        SafeTensors::deserialize(bytes)?
            .iter()
            .map(tensor)
            .collect::<std::result::Result<Vec<(String, _)>, _>>()
            .map(|all| Self(gathered(all)))
    }
}
