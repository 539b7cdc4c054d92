// A stored transition's terms, where none is learned.

fn terms_of(run: u32, stored: u32) -> array<vec4f, TERM_BLOCKS> {
    return replay[stored].terms;
}
