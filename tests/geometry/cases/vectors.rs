//! Runs the float64 reference cases of `tests/vectors` through Rust or through the vertex shader.

use super::degrees;
use lissom::geometry::{Axis, Bend, Curve, Deformer, Form, Mesh, Path, Revolve, Ribbon};
use lissom::geometry::{Frame, Source, Spacing, Transform, Vertex};
use lissom::glam::{DAffine3, DMat4, Vec3};
use lissom::parameter::Parameters;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Makes the vertices of a form from those of a mesh or a template.
pub type Maker<'a> = &'a mut dyn FnMut(&Form, &Mesh) -> Vec<Vertex>;

struct Case(Value);

impl Case {
    fn all(text: &str, count: usize) -> impl Iterator<Item = Self> {
        let cases: Vec<Value> = read(&serde_json::from_str::<Value>(text).unwrap()["cases"]);
        assert_eq!(cases.len(), count);
        cases.into_iter().map(Self)
    }

    fn input<T: DeserializeOwned>(&self, key: &str) -> T {
        read(&self.0["input"][key])
    }

    fn expected<T: DeserializeOwned>(&self, key: &str) -> T {
        read(&self.0["expected"][key])
    }

    fn compare(&self, key: &str, unit: &str, found: impl Iterator<Item = Vec3>) {
        self.compare_with(self.expected(key), key, unit, found);
    }

    fn compare_with(
        &self,
        expected: Vec<Vec3>,
        key: &str,
        unit: &str,
        found: impl Iterator<Item = Vec3>,
    ) {
        let found: Vec<_> = found.collect();
        let (name, tolerance) = (&self.0["name"], read::<f32>(&self.0["tolerance"][unit]));
        assert_eq!(found.len(), expected.len(), "{name}: {key}");
        for (index, (a, b)) in found.into_iter().zip(expected).enumerate() {
            let error = if unit == "metres" { a.distance(b) } else { degrees(a, b) };
            assert!(error <= tolerance, "{name}: {key}[{index}] is {a}, {error} {unit} from {b}");
        }
    }

    fn compare_surface(&self, found: &[Vertex]) {
        self.compare("positions", "metres", found.iter().map(|vertex| vertex.position));
        self.compare("normals", "degrees", found.iter().map(|vertex| vertex.normal));
        assert!(found.iter().all(|vertex| vertex.normal.is_normalized()), "{}", self.0["name"]);
    }

    fn deform(&self, deformer: Deformer, make: Maker<'_>) -> Form {
        deformer.validate().unwrap();
        let (positions, normals): (Vec<_>, Vec<_>) =
            (self.input("positions"), self.input("normals"));
        let vertices = positions.into_iter().zip(normals).map(|(at, n)| Vertex::new(at, n));
        let mesh = Mesh { vertices: vertices.collect(), triangles: Vec::new() };
        let form = Form::new(Source::mesh(&mesh), &[deformer], 0.0);
        self.compare_surface(&make(&form, &mesh));
        form
    }
}

fn read<T: DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

pub fn bezier_bend(make: Maker<'_>) {
    for case in Case::all(include_str!("../../vectors/bezier_bend.json"), 124) {
        let curve = Curve::along(Path::bezier(case.input::<Vec<Vec3>>("control")))
            .frame(case.input::<Frame>("frame"))
            .spacing(case.input::<Spacing>("spacing"))
            .axis(case.input::<Axis>("axis"))
            .range(case.input::<Option<[f32; 2]>>("span"));
        let form = case.deform(curve.into(), make);
        assert_eq!(form.mirrored(), case.expected::<bool>("mirrored"), "{}", case.0["name"]);
    }
}

pub fn limited_bend(make: Maker<'_>) {
    for case in Case::all(include_str!("../../vectors/limited_bend.json"), 17) {
        let bend = Bend::default()
            .angle(case.input::<f32>("angle_degrees"))
            .bottom(case.input::<f32>("bottom"))
            .top(case.input::<f32>("top"));
        let space = case.input::<Option<_>>("mesh_to_axis").map(|rows| {
            let axis_from_mesh = DAffine3::from_mat4(DMat4::from_cols_array_2d(&rows).transpose());
            Transform::from_matrix(&axis_from_mesh.inverse().as_affine3a())
        });
        case.deform(Deformer::from(bend).placed(space.unwrap_or_default()), make);
    }
}

pub fn revolve(make: Maker<'_>) {
    for case in Case::all(include_str!("../../vectors/revolve.json"), 10) {
        let radii: Vec<f32> = case.input("radii");
        let shape = match case.input::<Option<Vec<f32>>>("heights") {
            Some(heights) => Revolve::new(&radii, &heights),
            None => Revolve::from_radii(&radii),
        };
        let shape = shape
            .axis(case.input::<Axis>("axis"))
            .around(case.input::<u32>("around"))
            .along(case.input::<u32>("along"));
        shape.validate().unwrap();
        let form = Form::new((&shape).into(), &[], 0.0);
        let found = make(&form, &form.grid(1.0).unwrap().template());
        case.compare_surface(&found);
        case.compare("tangents", "degrees", found.iter().map(|vertex| vertex.tangent().truncate()));
    }
}

pub fn ribbon_frames(make: Maker<'_>) {
    for case in Case::all(include_str!("../../vectors/rmf_frames.json"), 14) {
        let points: Vec<Vec3> = case.input("points");
        // At a quarter of its width, each leg has room for its mitres.
        let ribbon = Ribbon::along(Path::polyline(points.clone()).closed(case.input("closed")))
            .side(case.input::<Vec3>("side_hint"))
            .width(case.input::<f32>("half_width") / 2.0)
            .segments(1);
        ribbon.validate().unwrap();
        let form = Form::new((&ribbon).into(), &[], 0.0);
        let found = make(&form, &form.grid(1.0).unwrap().template());

        // Each distinct point has one rung, of a left and a right vertex.
        let rung = |index: usize| points[..=index].windows(2).filter(|p| p[0] != p[1]).count();
        let edge = |side| (0..points.len()).map(move |index| 2 * rung(index) + side);
        // The cases give square rungs, which a ribbon stretches across each corner.
        let (sides, tangents): (Vec<Vec3>, Vec<Vec3>) =
            (case.expected("sides"), case.expected("tangents"));
        let mitred = |index: usize, side: Vec3| {
            let next = points[index..].iter().chain(&points).find(|it| **it != points[index]);
            let has_next = points[index..].iter().any(|it| *it != points[index]);
            let is_loop = case.input("closed") && points.len() > 2;
            let heading = next.filter(|_| has_next || is_loop).map(|it| *it - points[index]);
            let tangent = tangents[index];
            let heading = heading.map_or(tangent, Vec3::normalize);
            let inward = heading.reject_from(tangent).normalize_or_zero();
            let stretch = Some(1.0 / heading.dot(tangent)).filter(|it| it.abs() <= 4.0);
            side + inward * side.dot(inward) * (stretch.unwrap_or(1.5) - 1.0)
        };
        let all = |each: &dyn Fn(usize) -> Vec3| (0..points.len()).map(each).collect();
        for (side, key) in [(0, "left"), (1, "right")] {
            let found = || edge(side).map(|index| found[index]);
            let square: Vec<Vec3> = case.expected(key);
            let edges =
                all(&|index| points[index] + mitred(index, square[index] - points[index]) / 4.0);
            case.compare_with(edges, key, "metres", found().map(|it| it.position));
            case.compare_with(
                all(&|index| mitred(index, sides[index])),
                "sides",
                "degrees",
                found().map(|it| it.du),
            );
            case.compare("tangents", "degrees", found().map(|it| it.dv));
            let normals = all(&|index| mitred(index, sides[index]).cross(tangents[index]));
            case.compare_with(normals, "normals", "degrees", found().map(|it| it.normal));
        }
        let error = (form.seam_twist() - case.expected::<f32>("seam_degrees")).abs();
        assert!(error <= read(&case.0["tolerance"]["degrees"]), "{}: {error}", case.0["name"]);
    }
}
