//! Disjoint sets of numbers.

/// Each element points towards the least of its set.
pub struct Sets(Vec<usize>);

impl Sets {
    pub fn new(elements: usize) -> Self {
        Self((0..elements).collect())
    }

    /// The least of its set.
    pub fn find(&mut self, mut element: usize) -> usize {
        while self.0[element] != element {
            self.0[element] = self.0[self.0[element]];
            element = self.0[element];
        }
        element
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }

    pub fn count(&self) -> usize {
        self.0.iter().enumerate().filter(|&(element, &parent)| element == parent).count()
    }
}
