'use strict';
const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const colour = name => getComputedStyle(document.body).getPropertyValue('--' + name);
const LEFT = 40, TOP = 20, MAX_LINES = 1500;
const rowHeight = Math.max(7, Math.min(28, Math.floor(400 / data.rows)));
let from = 0, to = data.end;

function time(nanos, digits = 4) {
  const [size, unit] = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs']].find(([size]) => nanos >= size) ?? [1, 'ns'];
  return Number((nanos / size).toPrecision(digits)) + ' ' + unit;
}

function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, count)) / 10));
  return Number((count / 1024 ** power).toFixed(1)) + ' ' + ['B', 'KiB', 'MiB', 'GiB', 'TiB'][power];
}

function ranksOf(index, perGroup) {
  const first = index * perGroup, last = Math.min(data.ranks, first + perGroup) - 1;
  return first === last ? 'rank ' + first : `ranks ${first}–${last}`;
}

/** Clears a canvas, at the screen's resolution. */
function pen(canvas, height) {
  canvas.style.height = height + 'px';
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '11px system-ui, sans-serif';
  context.textBaseline = 'middle';
  return context;
}

function fill(context, style, x, y, width, height) {
  context.fillStyle = style;
  context.fillRect(x, y, width, height);
}

function label(context, text, x, y, align) {
  context.fillStyle = '#55616e';
  context.textAlign = align;
  context.fillText(text, x, y);
}

/** Every so many of a count of things, by powers of two, such that their labels have room. */
function labelled(count, pixelsEach, room) {
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(room / pixelsEach)));
  return Array.from({length: Math.ceil(count / step)}, (_, index) => index * step);
}

const timeline = byId('timeline');
const xOf = (nanos, width) => LEFT + (nanos - from) / (to - from) * (width - LEFT);
const timeAt = x => from + (x - LEFT) / (timeline.clientWidth - LEFT) * (to - from);
const middleOf = rank => TOP + (rank + 0.5) * rowHeight;

function drawTimeline() {
  const height = TOP + data.rows * rowHeight, context = pen(timeline, height), width = timeline.clientWidth;
  labelled(data.rows, rowHeight, 14).forEach(rank => label(context, rank, LEFT - 6, middleOf(rank), 'right'));
  context.beginPath();
  context.rect(LEFT, 0, width, height);
  context.clip();
  const rough = (to - from) / (width / 130), power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(1, [1, 2, 5, 10].find(factor => factor * power >= rough) * power);
  for (let tick = Math.ceil(from / step) * step; tick < to; tick += step) {
    fill(context, '#dce1e7', xOf(tick, width), 2, 1, height);
    label(context, time(tick, 12), xOf(tick, width) + 4, 9, 'left');
  }
  const bar = (style, rank, start, end) => {
    const left = Math.max(0, xOf(start, width)), right = Math.min(width, xOf(end, width));
    if (right > left) fill(context, style, left, TOP + rank * rowHeight, right - left, rowHeight * 0.86);
  };
  const styles = ['computing', 'waiting', 'library'].map(colour);
  data.ends.forEach((end, rank) => bar(styles[2], rank, 0, end));
  data.spans.forEach(([rank, start, length, activity]) => bar(styles[activity], rank, start, start + length));
  drawMessages(context, width);
  for (const [nanos, name] of data.faults) {
    fill(context, '#c0392b', xOf(nanos, width), TOP, 2, height);
    context.fillText(data.names[name], xOf(nanos, width) + 5, TOP + 8);
  }
}

function drawMessages(context, width) {
  const visible = data.messages.filter(([, , start, length]) => start <= to && start + length >= from);
  const drawn = Math.min(MAX_LINES, visible.length);
  context.strokeStyle = colour('message');
  context.globalAlpha = Math.max(0.2, Math.min(0.8, 150 / drawn));
  context.beginPath();
  for (let line = 0; line < drawn; line++) {
    const [sender, receiver, start, length] = visible[Math.floor(line * visible.length / drawn)];
    context.moveTo(xOf(start, width), middleOf(sender));
    context.lineTo(xOf(start + length, width), middleOf(receiver));
  }
  context.stroke();
  context.globalAlpha = 1;
  byId('thinned').textContent = drawn < visible.length ? `(${drawn} of ${visible.length} drawn; zoom in for all)` : '';
}

function describeTimeline(x, y) {
  const rank = Math.floor((y - TOP) / rowHeight), nanos = timeAt(x), near = timeAt(x + 3) - nanos;
  const lines = data.spans
      .filter(([owner, start, length]) => owner === rank && start <= nanos && nanos <= start + length)
      .map(([, , length, , name, peer]) => `${data.names[name]}: ${time(length)}${peer < 0 ? '' : ', for rank ' + peer}`);
  const messages = data.messages
      .filter(([sender, receiver, start, length]) => (sender === rank && Math.abs(start - nanos) < near)
          || (receiver === rank && Math.abs(start + length - nanos) < near))
      .map(([sender, receiver, , , size, name]) => `${bytes(size)} from ${sender} to ${receiver}: ${data.names[name]}`);
  return rank < 0 || x < LEFT ? '' : [`rank ${rank} at ${time(nanos, 6)}`, ...lines, ...messages.slice(0, 4)].join('\n');
}

function show(start, length) {
  const span = Math.min(data.end, Math.max(10, length));
  from = Math.max(0, Math.min(data.end - span, start));
  to = from + span;
  drawTimeline();
}

timeline.addEventListener('wheel', event => {
  event.preventDefault();
  const pivot = timeAt(event.offsetX), factor = Math.exp(event.deltaY / 400);
  show(pivot - (pivot - from) * factor, (to - from) * factor);
}, {passive: false});
timeline.addEventListener('pointermove', event => event.buttons && show(timeAt(LEFT - event.movementX), to - from));
timeline.addEventListener('dblclick', () => show(0, data.end));

const matrix = byId('matrix');
const cellSize = () => (matrix.clientWidth - LEFT) / data.matrix.length;

function drawMatrix() {
  const context = pen(matrix, matrix.clientWidth - LEFT + TOP), size = cellSize(), side = data.matrix.length;
  const used = data.matrix.flat().filter(count => count > 0);
  const least = Math.min(...used), most = Math.max(...used);
  fill(context, '#f4f6f8', LEFT, TOP, side * size, side * size);
  data.matrix.forEach((row, sender) => row.forEach((count, receiver) => {
    const depth = most > least ? Math.log(count / least) / Math.log(most / least) : 1;
    if (count > 0) fill(context, `hsl(207 62% ${78 - 54 * depth}%)`, LEFT + receiver * size, TOP + sender * size, size, size);
  }));
  for (const index of labelled(side, size, 36)) {
    label(context, index * data.ranksPerCell, LEFT - 6, TOP + (index + 0.5) * size, 'right');
    label(context, index * data.ranksPerCell, LEFT + (index + 0.5) * size, 10, 'center');
  }
  byId('scale').textContent = used.length ? `From ${bytes(least)} (light) to ${bytes(most)} (dark).` : 'There were none.';
}

function describeMatrix(x, y) {
  const sender = Math.floor((y - TOP) / cellSize()), receiver = Math.floor((x - LEFT) / cellSize());
  const count = data.matrix[sender]?.[receiver];
  return count === undefined ? ''
      : `${ranksOf(sender, data.ranksPerCell)} to ${ranksOf(receiver, data.ranksPerCell)}: ${bytes(count)}`;
}

const shares = byId('shares');
const barWidth = () => shares.clientWidth / data.waiting.length;

function drawShares() {
  const height = 80, context = pen(shares, height + TOP), width = barWidth();
  fill(context, '#f4f6f8', 0, 0, shares.clientWidth, height);
  data.waiting.forEach((waiting, index) => {
    const busy = height * Math.min(1, data.computing[index] / data.total), idle = height * waiting / data.total;
    const x = Math.floor(index * width), across = Math.ceil((index + 1) * width) - x - (width > 6 ? 2 : 0);
    fill(context, colour('computing'), x, height - busy, across, busy);
    fill(context, colour('waiting'), x, height - busy - idle, across, idle);
  });
  labelled(data.waiting.length, width, 40).forEach(index => label(context, index * data.ranksPerBar, index * width, height + 11, 'left'));
}

function describeShares(x) {
  const index = Math.floor(x / barWidth());
  return index in data.waiting
      ? `${ranksOf(index, data.ranksPerBar)}: computing ${time(data.computing[index])}, waiting ${time(data.waiting[index])}` : '';
}

for (const [canvas, describe] of [[timeline, describeTimeline], [matrix, describeMatrix], [shares, describeShares]]) {
  const tip = byId('tip');
  canvas.addEventListener('pointerleave', () => tip.hidden = true);
  canvas.addEventListener('pointermove', event => {
    tip.textContent = describe(event.offsetX, event.offsetY);
    tip.hidden = !tip.textContent;
    tip.style.left = Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 24)) + 'px';
    tip.style.top = event.clientY + 16 + 'px';
  });
}

function draw() {
  drawTimeline();
  drawMatrix();
  drawShares();
  document.body.dataset.drawn = `${data.spans.length} spans, ${data.messages.length} messages`;
}

addEventListener('resize', draw);
draw();
