mod format;
mod joins;
mod manual;
mod meaning;
mod random;
mod scaling;
