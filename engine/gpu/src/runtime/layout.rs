//! Where the fields of a record lie. One declaration gives the WGSL, the offsets, the size and the
//! tensors that a run file keeps. Places and sizes are in 32-bit words.

use std::ops::Range;
use std::rc::Rc;

use rollick_core::tensors::Words;

use super::wgsl::emit;

/// A WGSL type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Type {
    element: &'static str,
    element_words: usize,
    align: usize,
    /// How many elements an array has.
    count: Option<usize>,
    kind: Words,
}

impl Type {
    pub(crate) const F32: Self = Self::of_floats("f32", 1);
    pub(crate) const U32: Self = Self { element: "u32", kind: Words::Whole, ..Self::F32 };
    pub(crate) const ATOMIC: Self = Self { element: "atomic<u32>", ..Self::U32 };
    pub(crate) const VEC4F: Self = Self::F32.times(4);

    /// A struct that is declared elsewhere, and holds only floats.
    pub(crate) const fn of_floats(element: &'static str, element_words: usize) -> Self {
        Self { element, element_words, align: 1, count: None, kind: Words::Floats }
    }

    pub(crate) const fn array(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }

    pub(crate) const fn blocks(count: u32) -> Self {
        Self::VEC4F.array(count as usize)
    }

    /// A vector of up to four numbers, or else an array.
    pub(crate) const fn times(self, count: usize) -> Self {
        let names = match self.kind {
            Words::Floats => ["vec2f", "vec3f", "vec4f"],
            Words::Whole => ["vec2u", "vec3u", "vec4u"],
        };
        if self.element_words > 1 || count > 4 {
            return self.array(count);
        }
        let align = count.next_power_of_two();
        Self { element: names[count - 2], element_words: count, align, ..self }
    }
}

/// Numbers of a record that a run file keeps under one name. A file knows nothing of padding or order,
/// so kernels can change theirs.
#[derive(Clone)]
pub(crate) struct Tensor {
    pub(crate) name: String,
    pub(crate) kind: Words,
    pub(crate) shape: Vec<usize>,
    /// Where the number of a row and a column lies.
    pub(crate) place: Rc<dyn Fn(usize, usize) -> usize>,
}

impl Tensor {
    pub(crate) fn floats(
        name: String,
        shape: &[usize],
        place: impl Fn(usize, usize) -> usize + 'static,
    ) -> Self {
        Self { name, kind: Words::Floats, shape: shape.into(), place: Rc::new(place) }
    }

    /// The places are in row-major order.
    pub(crate) fn places(&self) -> Vec<usize> {
        let columns = self.shape.last().map_or(1, |columns| *columns);
        let count = self.shape.iter().product();
        (0..count).map(|index: usize| (self.place)(index / columns, index % columns)).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Field {
    name: &'static str,
    ty: Type,
    words: Range<usize>,
}

#[derive(Clone)]
pub(crate) struct Layout {
    name: &'static str,
    is_flat: bool,
    pub(super) fields: Vec<Field>,
    pub(crate) tensors: Vec<Tensor>,
}

impl Layout {
    /// In WGSL it is a struct of this name.
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, is_flat: false, fields: Vec::new(), tensors: Vec::new() }
    }

    /// In WGSL it is a stretch of vec4s. `NAME_SIZE` counts them, and a field starts at `NAME_FIELD`.
    pub(crate) fn flat(name: &'static str) -> Self {
        Self { is_flat: true, ..Self::new(name) }
    }

    pub(crate) fn field(mut self, name: &'static str, ty: Type) -> Self {
        let start = self.end().next_multiple_of(ty.align);
        let words = start..start + ty.element_words * ty.count.unwrap_or(1);
        self.fields.push(Field { name, ty, words });
        self
    }

    /// Adds a field that a run file keeps as the tensor `id`, whose rows are spread evenly over the field.
    pub(crate) fn saved(self, name: &'static str, ty: Type, id: &str, shape: &[usize]) -> Self {
        self.field(name, ty).saving(name, 0, id, shape)
    }

    /// A run file keeps the field `name` as the tensor `id`, from `skip` words into it.
    pub(crate) fn saving(mut self, name: &str, skip: usize, id: &str, shape: &[usize]) -> Self {
        let Field { ty, words, .. } = self.find(name).clone();
        let stride = words.len() / shape.iter().rev().skip(1).product::<usize>();
        let place = move |row, column| words.start + skip + row * stride + column;
        self.tensors.push(Tensor { kind: ty.kind, ..Tensor::floats(id.into(), shape, place) });
        self
    }

    fn find(&self, name: &str) -> &Field {
        let found = self.fields.iter().find(|field| field.name == name);
        found.unwrap_or_else(|| panic!("`{}` has no field `{name}`", self.name))
    }

    fn end(&self) -> usize {
        self.fields.last().map_or(0, |field| field.words.end)
    }

    pub(crate) fn words(&self) -> usize {
        let align = self.fields.iter().map(|field| field.ty.align).max();
        self.end().next_multiple_of(align.unwrap_or(1))
    }

    pub(crate) fn bytes(&self, records: impl Into<u64>) -> u64 {
        4 * self.words() as u64 * records.into()
    }

    pub(crate) fn range(&self, name: &str) -> Range<usize> {
        self.find(name).words.clone()
    }

    pub(crate) fn whole(&self, record: &[u32], name: &str) -> u32 {
        record[self.range(name).start]
    }

    /// The field's numbers include its padding.
    pub(crate) fn floats<'a>(&self, record: &'a [u32], name: &str) -> &'a [f32] {
        bytemuck::cast_slice(&record[self.range(name)])
    }

    pub(crate) fn put<T: bytemuck::Pod>(&self, record: &mut [u32], name: &str, values: &[T]) {
        let words: &[u32] = bytemuck::cast_slice(values);
        record[self.range(name)][..words.len()].copy_from_slice(words);
    }

    /// The WGSL type of the elements of a buffer of such records.
    pub(super) fn element(&self) -> &'static str {
        if self.is_flat { "vec4f" } else { self.name }
    }

    pub(crate) fn wgsl(&self) -> String {
        let (prefix, mut code) = (self.name, String::new());
        for Field { name, ty: Type { element, count, .. }, words } in &self.fields {
            let at = words.start / 4;
            match (self.is_flat, count) {
                (true, _) => emit!(code, "const {prefix}_{} = {at}u;", name.to_ascii_uppercase()),
                (false, Some(count)) => emit!(code, "    {name}: array<{element}, {count}>,"),
                (false, None) => emit!(code, "    {name}: {element},"),
            }
        }
        match self.is_flat {
            true => format!("{code}const {prefix}_SIZE = {}u;\n", self.words() / 4),
            false => format!("struct {prefix} {{\n{code}}}\n"),
        }
    }
}
