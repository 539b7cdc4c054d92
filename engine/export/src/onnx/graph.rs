//! Builds a graph one operator at a time. Each value is known by its name.

use super::proto::{
    Attribute, Dimension, FLOAT, Graph, INT_ATTRIBUTE, INT64, Node, Shape, Tensor, TensorType,
    Type, ValueInfo,
};

impl Graph {
    pub(super) fn add_input(&mut self, name: &str, kind: i32, width: usize) -> String {
        self.input.push(batch_of(name, kind, Some(width)));
        name.into()
    }

    pub(super) fn add_output(&mut self, name: &str, value: &str, kind: i32, width: Option<usize>) {
        self.apply("Identity", &[value]);
        self.node.last_mut().expect("it was just added").output = name.into();
        self.output.push(batch_of(name, kind, width));
    }

    pub(super) fn constant(&mut self, name: &str, shape: &[usize], float_data: Vec<f32>) -> String {
        let (name, dims) = (name.to_owned(), shape.iter().map(|&size| size as i64).collect());
        let tensor = Tensor {
            name: name.clone(),
            dims,
            data_type: FLOAT,
            float_data,
            int64_data: Vec::new(),
        };
        self.initializer.push(tensor);
        name
    }

    pub(super) fn apply(&mut self, operator: &str, inputs: &[&str]) -> String {
        self.apply_with(operator, inputs, &[])
    }

    pub(super) fn apply_with(
        &mut self,
        operator: &str,
        inputs: &[&str],
        attributes: &[(&str, i64)],
    ) -> String {
        let attribute =
            |&(name, i): &(&str, i64)| Attribute { name: name.into(), i, r#type: INT_ATTRIBUTE };
        let output = format!("{}_{}", operator.to_lowercase(), self.node.len());
        self.node.push(Node {
            input: inputs.iter().map(|&input| input.into()).collect(),
            output: output.clone(),
            op_type: operator.into(),
            attribute: attributes.iter().map(attribute).collect(),
        });
        output
    }

    /// These columns of each row, which may repeat.
    pub(super) fn columns(&mut self, value: &str, columns: impl Iterator<Item = usize>) -> String {
        let int64_data = Vec::from_iter(columns.map(|column| column as i64));
        let (name, dims) = (format!("columns_{}", self.node.len()), vec![int64_data.len() as i64]);
        let tensor = Tensor {
            name: name.clone(),
            dims,
            data_type: INT64,
            float_data: Vec::new(),
            int64_data,
        };
        self.initializer.push(tensor);
        self.apply_with("Gather", &[value, &name], &[("axis", 1)])
    }

    pub(super) fn side_by_side(&mut self, values: &[&str]) -> String {
        self.apply_with("Concat", values, &[("axis", 1)])
    }
}

fn batch_of(name: &str, elem_type: i32, width: Option<usize>) -> ValueInfo {
    let batch = Dimension { dim_value: None, dim_param: Some("batch".into()) };
    let width = width.map(|width| Dimension { dim_value: Some(width as i64), dim_param: None });
    let shape = Shape { dim: [batch].into_iter().chain(width).collect() };
    ValueInfo { name: name.into(), r#type: Type { tensor_type: TensorType { elem_type, shape } } }
}
