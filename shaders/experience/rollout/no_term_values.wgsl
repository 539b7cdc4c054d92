// Stands in for `term_values.wgsl` where only the whole reward has a value.
#import environment/lane nn/weights

fn whole_value(head: Head) -> f32 {
    return head[0].x;
}

fn keep_terms(run: u32, sample: u32, paid: Terms) {}

fn keep_term_values(sample: u32, head: Head, is_next: bool) {}

fn split_errors(s: vec4u, outputs: HeadBlocks, returns: vec4f, errors: ptr<function, HeadBlocks>) -> vec4f {
    return (*errors)[0][0];
}
