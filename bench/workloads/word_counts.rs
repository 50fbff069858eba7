// Counts and sorts made-up words on two threads, for about two seconds.
use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

fn most_common(seed: u64) -> String {
    let mut state = seed;
    let mut counts: HashMap<String, usize> = HashMap::new();
    for _ in 0..100_000 {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        *counts.entry(format!("{:x}", state >> 50)).or_default() += 1;
    }
    let sorted: BTreeMap<_, _> = counts.into_iter().collect();
    let mut ranked: Vec<_> = sorted.into_iter().collect();
    ranked.sort_by_key(|(_, count)| *count);
    ranked.pop().map(|(word, _)| word).unwrap_or_default()
}

fn work() -> usize {
    let start = Instant::now();
    (0..).take_while(|_| start.elapsed().as_secs() < 2).map(|seed| most_common(seed).len()).sum()
}

fn main() {
    let other = std::thread::spawn(work);
    println!("{}", work() + other.join().unwrap());
}
