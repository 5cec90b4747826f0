// Turn a part of a table photo so that it looks as it does to its player.

/**
 * The quarter turn that stands most cards upright, and where a box of the photo then lies.
 * @param {number[]} box Left, top, width and height.
 * @param {number[][][]} quads Each card's corners, clockwise from its own top left.
 */
export function facing([left, top, width, height], quads) {
  const votes = [0, 0, 0, 0];
  for (const [[x, y], [rightX, rightY]] of quads) {
    const quarters = (4 - Math.round((2 * Math.atan2(rightY - y, rightX - x)) / Math.PI)) % 4;
    votes[quarters] += 2;
    votes[(quarters + 2) % 4] += 1; // many cards look the same upside down
  }
  const turns = votes.indexOf(Math.max(...votes));
  let box = [left, top, width, height];
  for (let turn = 0; turn < turns; turn++) box = [-box[1] - box[3], box[0], box[3], box[2]];
  return { degrees: 90 * turns, box };
}
