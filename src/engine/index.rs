//! Indexes with a type of their own, so that a cluster's cannot be taken for a group's.

/// Declares a newtype that indexes a `Vec` or a slice.
macro_rules! index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);

        // Not every index is enumerated.
        #[allow(dead_code)]
        impl $name {
            /// Each item, with its index.
            pub fn each<T>(items: &[T]) -> impl Iterator<Item = (Self, &T)> + Clone {
                items.iter().enumerate().map(|(at, item)| (Self(at), item))
            }
        }

        $crate::engine::index!(@into $name, [T]);
        $crate::engine::index!(@into $name, Vec<T>);
    };
    (@into $name:ident, $list:ty) => {
        impl<T> std::ops::Index<$name> for $list {
            type Output = T;

            fn index(&self, id: $name) -> &T {
                &self[id.0]
            }
        }

        impl<T> std::ops::IndexMut<$name> for $list {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.0]
            }
        }
    };
}

pub(crate) use index;
