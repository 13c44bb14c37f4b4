import { type Camera, Vector3 } from "three";
import { byId } from "./dom";

const AXES = [
  { letter: "X", color: "#e05555", along: new Vector3(1, 0, 0) },
  { letter: "Y", color: "#3aa55d", along: new Vector3(0, 1, 0) },
  { letter: "Z", color: "#4582f2", along: new Vector3(0, 0, 1) },
];

/** The world's axes as the camera sees them, so that a person can tell the model a direction. */
export function drawCompass(camera: Camera): void {
  const canvas = byId<HTMLCanvasElement>("compass");
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const middle = canvas.width / 2;
  const seen = AXES.map((axis) => ({ ...axis, tip: axis.along.clone().transformDirection(camera.matrixWorldInverse) }));
  pen.clearRect(0, 0, canvas.width, canvas.height);
  Object.assign(pen, { lineWidth: 4, font: "600 19px sans-serif", textAlign: "center", textBaseline: "middle" });
  for (const { letter, color, tip } of seen.sort((a, b) => a.tip.z - b.tip.z)) {
    const [x, y] = [middle * (1 + 0.7 * tip.x), middle * (1 - 0.7 * tip.y)];
    pen.strokeStyle = pen.fillStyle = color;
    pen.stroke(new Path2D(`M${middle} ${middle}L${x} ${y}`));
    pen.beginPath();
    pen.arc(x, y, 15, 0, 2 * Math.PI);
    pen.fill();
    pen.fillStyle = "#ffffff";
    pen.fillText(letter, x, y + 1);
  }
}
