//! The allocator's pools, which only a running interpreter fills.

use std::alloc::{GlobalAlloc, Layout};
use std::slice;

use qubic::CountingAllocator;
use qubic::embed::Scheme;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn inside_an_interpreter(work: fn()) {
    let mut scheme = Scheme::new();
    scheme.register("work", move |[]| {
        work();
        Ok(true.into())
    });
    scheme.call("work", &[]).unwrap();
}

#[test]
fn freed_blocks_are_reused_latest_first() {
    inside_an_interpreter(|| {
        let layout = Layout::new::<[u64; 13]>();
        // SAFETY: the layout is not empty, and each block is freed once, with it.
        unsafe {
            let blocks = [(); 100].map(|()| CountingAllocator.alloc(layout));
            for block in blocks.into_iter().rev() {
                CountingAllocator.dealloc(block, layout);
            }
            assert_eq!([(); 100].map(|()| CountingAllocator.alloc(layout)), blocks);
            for block in blocks {
                CountingAllocator.dealloc(block, layout);
            }
        }
    });
}

#[test]
fn live_blocks_are_aligned_and_keep_their_contents() {
    inside_an_interpreter(|| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut live = Vec::new();
        // SAFETY: no layout is empty, and a block is used only within its layout and until it is freed.
        unsafe {
            // The second round reuses the first one's blocks, and the third overflows the pools.
            for count in [10_000, 10_000, 150_000] {
                for _ in 0..count {
                    let size = random.random_range(1..=36) * 4;
                    let mut layout = Layout::from_size_align(size, [1, 8, 8, 32][random.random_range(0..4)]).unwrap();
                    let (mut block, mark) = (CountingAllocator.alloc(layout), random.random::<u8>());
                    block.write_bytes(mark, size);
                    if random.random_bool(0.1) {
                        block = CountingAllocator.realloc(block, layout, size + 8);
                        block.add(size).write_bytes(mark, 8);
                        layout = Layout::from_size_align(size + 8, layout.align()).unwrap();
                    }
                    live.push((block, layout, mark));
                    live.push((CountingAllocator.alloc_zeroed(layout), layout, 0));
                }
                for (block, layout, mark) in live.drain(..) {
                    assert!(block.addr().is_multiple_of(layout.align()));
                    assert!(slice::from_raw_parts(block, layout.size()).iter().all(|byte| *byte == mark));
                    CountingAllocator.dealloc(block, layout);
                }
            }
        }
    });
}
