use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::polynomial::product;
use super::*;
use crate::control::Control;
use crate::model::Recurrence;
use crate::testing::{self, Dice};

fn numbers(small: &[i64]) -> Vec<BigInt> {
    small.iter().map(|&number| number.into()).collect()
}

fn continued(mut terms: Vec<BigInt>, coefficients: &[BigInt], count: usize) -> Vec<BigInt> {
    while terms.len() < count {
        terms.push(coefficients.iter().zip(terms.iter().rev()).map(|(a, b)| a * b).sum());
    }
    terms
}

fn fit(terms: &[BigInt]) -> Option<Recurrence> {
    let mut fitter = Fitter::default();
    terms.iter().for_each(|term| fitter.push(term));
    (fitter.confirmed() > 0).then(|| fitter.fit(terms, &Control::default()).unwrap())?
}

#[test]
fn random_recurrences_are_found_again_and_give_their_own_terms() {
    for seed in testing::seeds(200) {
        let mut dice = Dice::new(seed);
        let (order, irregular, power) = (dice.pick(&[0, 1, 2, 3, 9]), dice.pick(&[0, 0, 1, 4]), dice.pick(&[1, 1, 70]));
        let mut some = |count: usize| {
            (0..count).map(|_| BigInt::from(dice.pick(&[-3, -1, 0, 0, 1, 2, 5])).pow(power)).collect_vec()
        };
        let terms = continued(some(order + irregular), &some(order), 90);
        let found = fit(&terms[..30]).unwrap();
        assert!(found.coefficients.len() <= order && found.first_derived() <= order + irregular, "{seed}");
        assert_eq!(continued(terms[..found.first_derived()].to_vec(), &found.coefficients, 90), terms, "{seed}");
        let modulus = dice.pick(&[1.into(), 12.into(), BigInt::from(10).pow(30)]);
        for index in [0, 1, 2, 3, 7, 64, 89] {
            let far = |modulus| far_term(&found, &BigUint::from(index), modulus, &Control::default()).unwrap();
            assert_eq!(
                [far(None), far(Some(&modulus))],
                [terms[index].clone(), terms[index].mod_floor(&modulus)],
                "{seed}"
            );
        }
    }
}

#[test]
fn what_has_no_integer_recurrence_gets_none() {
    let factorials = (1..40).scan(BigInt::from(1), |product, n| Some(std::mem::replace(product, &*product * n)));
    assert_eq!(fit(&factorials.collect_vec()), None);
    assert_eq!(fit(&(0..20).rev().map(|n| BigInt::from(2).pow(n)).collect_vec()), None);
    // The last of these is 1 by its remainder.
    let prime = crate::util::modular::primes().next().unwrap();
    assert_eq!(fit(&[numbers(&[1; 9]), vec![BigInt::from(prime) + 1]].concat()), None);
}

#[test]
fn growth_rates_are_those_of_the_largest_roots() {
    let power = |base: &[i64], times: usize| (0..times).fold(numbers(&[1]), |all, _| product(&all, &numbers(base)));
    let cases = [
        (power(&[1, -1, -1], 1), (1.0 + 5f64.sqrt()) / 2.0),
        (power(&[1, -1], 25), 1.0),
        (power(&[1, -3], 12), 3.0),
        (power(&[1, 0, 0, -5], 2), 5f64.cbrt()),
        (power(&[1, -2, 5], 1), 5f64.sqrt()),
        (product(&power(&[1, 1000], 1), &power(&[1, -999], 3)), 1000.0),
        (power(&[1], 1), 0.0),
    ];
    for (denominator, expected) in cases {
        let recurrence =
            Recurrence { coefficients: denominator[1..].iter().map(|it| -it).collect(), numerator: numbers(&[1]) };
        let rate = growth_rate(&recurrence, &Control::default()).unwrap();
        assert!((rate - expected).abs() <= 1e-11 * expected, "{denominator:?}: {rate}");
    }
}
