// The Lift view's geometry.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Camera,
  edgeOn,
  section,
  slabsOf,
  valueAt,
} from "../../static/js/sidebar/space-geometry.js";

const PLANES = [
  [0, 0, 4, -2],
  [3, -1, 0, -1],
  [1, 2, -5, 1],
];
const near = (a, b) => assert.ok(Math.abs(a - b) < 1e-4, `${a} is not ${b}`);

test("a plane's section lies in the plane and in the cube", () => {
  for (const plane of PLANES) {
    const corners = section(plane, 1);
    assert.ok(corners.length >= 3);
    for (const corner of corners) {
      near(valueAt(plane, corner), 1);
      assert.ok(corner.every((part) => part > -1e-5 && part < 1 + 1e-5));
    }
  }
  assert.deepEqual(section(PLANES[0], 3), []);
});

test("the slabs share out the whole surface, each between its planes", () => {
  const heights = Array.from({ length: 25 }, (_, i) => ((i % 5) ** 2 + Math.floor(i / 5)) / 20);
  const area = (corners) =>
    corners.reduce(
      (sum, [x, y], i) => sum + corners.at(i - 1)[0] * y - corners.at(i - 1)[1] * x,
      0,
    ) / 2;
  const limits = [-Infinity, -1, 0, 1, Infinity];
  for (const plane of PLANES) {
    const slabs = slabsOf(heights, plane, [-1, 0, 1]);
    near(
      slabs.flat().reduce((sum, facet) => sum + area(facet.corners), 0),
      1,
    );
    for (const [k, slab] of slabs.entries()) {
      const values = slab.flatMap((facet) => facet.corners.map((corner) => valueAt(plane, corner)));
      assert.ok(values.every((f) => f > limits[k] - 1e-9 && f < limits[k + 1] + 1e-9));
    }
  }
});

test("edge-on, a plane is a line", () => {
  for (const plane of PLANES) {
    const floor = [1, 0.6];
    const camera = new Camera(edgeOn(plane, floor, { yaw: 0.5 }), floor, [100, 100], 0);
    const { x, y } = camera.pixels(section(plane, 0));
    for (let i = 2; i < x.length; i++)
      near((x[i] - x[0]) * (y[i - 1] - y[0]), (y[i] - y[0]) * (x[i - 1] - x[0]));
  }
});

test("from above, the floor lies as the canvas does, and the eye is over a level plane", () => {
  const camera = new Camera({ yaw: 0, pitch: Math.PI / 2 }, [1, 1], [100, 100], 0);
  const { x, y } = camera.pixels([
    [0, 0, 0],
    [1, 0, 1],
    [0, 1, 0],
  ]);
  assert.ok(x[1] > x[0] && y[2] > y[0]);
  near(y[1], y[0]);
  assert.ok(camera.faces(PLANES[0]) && !camera.faces(PLANES[2]));
});
