//! What is known so far of the open types in one expression.

use super::signatures::{Signature, Type};

/// A type can double in size with each `map`, so the work on types is limited.
const MOST_STEPS: usize = 2_000_000;

#[derive(Default)]
pub struct Inference {
    /// By the number of the open type.
    known: Vec<Option<Type>>,
    /// What the current attempt has overwritten.
    undo: Vec<(usize, Option<Type>)>,
    steps: usize,
}

impl Inference {
    pub fn is_exhausted(&self) -> bool {
        self.steps > MOST_STEPS
    }

    fn step(&mut self) -> bool {
        self.steps += 1;
        !self.is_exhausted()
    }

    pub fn open(&mut self) -> Type {
        self.known.push(None);
        Type::Open(self.known.len() - 1)
    }

    /// The type with all that is known filled in.
    pub fn settled(&mut self, of: &Type) -> Type {
        match of {
            _ if !self.step() => Type::Dyn,
            Type::Open(number) => match self.known[*number].clone() {
                Some(known) => self.settled(&known),
                None => of.clone(),
            },
            Type::Named(name, parameters) if !parameters.is_empty() => {
                Type::Named(name, parameters.iter().map(|it| self.settled(it)).collect())
            }
            Type::Named(..) | Type::Dyn => of.clone(),
        }
    }

    /// The result of a call, if the signature takes the operands.
    pub fn apply(&mut self, signature: &Signature, operands: &[Type]) -> Option<Type> {
        let first = self.known.len();
        self.known.extend([None, None]);
        let wanted = Vec::from_iter(signature.operands.iter().map(|it| it.renumbered(first)));
        (self.attempt(operands, &wanted)).then(|| self.settled(&signature.result.renumbered(first)))
    }

    /// The type of a literal's items, with one more item. A mixture is allowed.
    pub fn join(&mut self, so_far: Option<Type>, item: Type) -> Type {
        use std::slice::from_ref;
        match so_far {
            None => item,
            Some(so_far) if self.attempt(from_ref(&so_far), from_ref(&item)) => {
                vaguer(&so_far, &item)
            }
            Some(_) => Type::Dyn,
        }
    }

    /// Whether each type fits its counterpart. If one does not, nothing is learnt.
    pub fn attempt(&mut self, given: &[Type], wanted: &[Type]) -> bool {
        let fits = self.all_fit(given, wanted);
        while let Some((number, before)) = self.undo.pop() {
            if !fits {
                self.known[number] = before;
            }
        }
        fits
    }

    fn all_fit(&mut self, given: &[Type], wanted: &[Type]) -> bool {
        given.len() == wanted.len() && given.iter().zip(wanted).all(|(a, b)| self.fits(a, b))
    }

    fn fits(&mut self, given: &Type, wanted: &Type) -> bool {
        match (given, wanted) {
            _ if !self.step() => true,
            (other, Type::Open(number)) | (Type::Open(number), other) => self.learn(*number, other),
            (Type::Dyn, _) | (_, Type::Dyn) => true,
            (Type::Named("null", _), other) | (other, Type::Named("null", _)) => other.takes_null(),
            (Type::Named(name, own), Type::Named(other, its)) => {
                name == other && self.all_fit(own, its)
            }
        }
    }

    /// An open type that is used in two ways becomes the vaguer of them.
    fn learn(&mut self, number: usize, other: &Type) -> bool {
        let before = self.known[number].clone();
        let after = match &before {
            _ if *other == Type::Open(number) => return true,
            Some(known) if !self.fits(other, known) => return false,
            Some(known) => vaguer(other, known),
            None => other.clone(),
        };
        if self.mentions(&after, number) {
            return before.is_some() || self.settled(other) == Type::Open(number);
        }
        let before = self.known[number].replace(after);
        self.undo.push((number, before));
        true
    }

    fn mentions(&mut self, within: &Type, number: usize) -> bool {
        match within {
            _ if !self.step() => true,
            Type::Open(other) if *other == number => true,
            Type::Open(other) => {
                (self.known[*other].clone()).is_some_and(|known| self.mentions(&known, number))
            }
            _ => (within.parameters().iter()).any(|it| self.mentions(it, number)),
        }
    }
}

fn vaguer(one: &Type, other: &Type) -> Type {
    match one.is_as_vague_as(other) {
        true => one.clone(),
        false => other.clone(),
    }
}
