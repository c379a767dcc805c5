//! One apply, as the mechanisms see it.

use super::cascade::Cascade;
use super::doomed::Doomed;
use super::world::World;
use crate::links::objects::Objects;
use crate::order::Order;

#[derive(Clone, Copy)]
pub struct Apply<'a> {
    pub world: &'a World<'a>,
    pub order: &'a Order<'a>,
    pub objects: &'a Objects<'a>,
    pub doomed: &'a Doomed<'a>,
    pub cascade: &'a Cascade,
}
