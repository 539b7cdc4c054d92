// The critic's first output values the reward, and each further one a constraint's cost.

const VALUER = CRITIC;

fn value_of(head: Head) -> Paid {
    return narrowed(head[0]);
}
