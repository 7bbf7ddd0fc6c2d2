mod manual;
mod meaning;
mod random;
