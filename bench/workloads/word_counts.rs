// Counts and sorts made-up words on two threads.
// usage: word_counts ROUNDS

use std::collections::{BTreeMap, HashMap};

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

fn work(rounds: u64) -> usize {
    (0..rounds).map(|seed| most_common(seed).len()).sum()
}

fn main() {
    let rounds = std::env::args().nth(1).and_then(|word| word.parse().ok()).expect("ROUNDS");
    let other = std::thread::spawn(move || work(rounds));
    println!("{}", work(rounds) + other.join().unwrap());
}
