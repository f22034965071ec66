'use strict';
const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const colour = name => getComputedStyle(document.body).getPropertyValue('--' + name);
const LEFT = 40, TOP = 20, MAX_LINES = 1500;
const MAX_ROWS = 512, FIRST_ROWS = 64, MAX_BARS = 512;
// As Span.Activity orders them.
const ACTIVITIES = ['computing', 'library', 'waiting', 'waiting', 'sleeping', 'region', 'pause'], REGION = 5;
const logs = new Map(data.logs.map(log => [log.rank, log]));
let shown = [], rows = new Map(), rowHeight;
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
const middleOf = rank => TOP + (rows.get(rank) + 0.5) * rowHeight;

/** Takes ranks and ranges, such as "0-15, 100". */
function choose(text) {
  const ranks = new Set();
  for (const [, first, last = first] of text.matchAll(/(\d+)(?:\s*[-–]\s*(\d+))?/g)) {
    for (let rank = +first; rank <= Math.min(+last, data.ranks - 1) && ranks.size < MAX_ROWS; rank++) ranks.add(rank);
  }
  shown = [...ranks];
  rows = new Map(shown.map((rank, row) => [rank, row]));
  rowHeight = Math.max(7, Math.min(36, Math.floor(448 / shown.length)));
  byId('chosen').textContent = `(${shown.length} of ${data.ranks})`;
  document.body.dataset.ranks = shown.join();
  drawTimeline();
}

function chooseFrom(first) {
  byId('ranks').value = `${first}-${Math.min(data.ranks, first + FIRST_ROWS) - 1}`;
  choose(byId('ranks').value);
}

function drawTimeline() {
  const height = TOP + shown.length * rowHeight, context = pen(timeline, height), width = timeline.clientWidth;
  labelled(shown.length, rowHeight, 14).forEach(row => label(context, shown[row], LEFT - 6, middleOf(shown[row]), 'right'));
  context.beginPath();
  context.rect(LEFT, 0, width, height);
  context.clip();
  const rough = (to - from) / (width / 130), power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(1, [1, 2, 5, 10].find(factor => factor * power >= rough) * power);
  for (let tick = Math.ceil(from / step) * step; tick < to; tick += step) {
    fill(context, '#dce1e7', xOf(tick, width), 2, 1, height);
    label(context, time(tick, 12), xOf(tick, width) + 4, 9, 'left');
  }
  // The part of a row that is covered runs from top to bottom, as shares of its height.
  const bar = (style, rank, start, length, top = 0, bottom = 1, leastWidth = 0) => {
    const left = Math.max(0, xOf(start, width)), right = Math.min(width, xOf(start + length, width)), tall = rowHeight * 0.86;
    if (right >= left) fill(context, style, left, TOP + rows.get(rank) * rowHeight + top * tall, Math.max(leastWidth, right - left), (bottom - top) * tall);
  };
  const styles = ACTIVITIES.map(colour), pathStyle = colour('path');
  for (const {rank, start, end, spans, bin, density} of shown.flatMap(rank => logs.get(rank) ?? [])) {
    bar(styles[data.simulated ? 1 : 0], rank, start, end - start);
    density.forEach((letters, activity) => [...letters].forEach((letter, index) => {
      const share = (letter.charCodeAt(0) - 'a'.charCodeAt(0)) / 25, at = start + index * bin;
      if (share > 0) bar(styles[activity], rank, at, Math.min(bin, end - at), activity ? 1 - share : 0, activity ? 1 : share);
    }));
    styles.forEach((style, drawn) => spans.forEach(([at, length, activity]) => {
      if (activity === drawn) bar(style, rank, at, length, 0, activity === REGION ? 0.2 : 1, activity > REGION ? 1 : 0);
    }));
  }
  data.path.forEach(([rank, start, length]) => rows.has(rank) && bar(pathStyle, rank, start, length, 0.88, 1.05));
  drawMessages(context, width);
  for (const [nanos, name] of data.faults) {
    fill(context, '#c0392b', xOf(nanos, width), TOP, 2, height);
    context.fillText(data.names[name], xOf(nanos, width) + 5, TOP + 8);
  }
}

function drawMessages(context, width) {
  const visible = data.messages.filter(([sender, receiver, start, length]) =>
      rows.has(sender) && rows.has(receiver) && start <= to && start + length >= from);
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
  const rank = shown[Math.floor((y - TOP) / rowHeight)], nanos = timeAt(x), near = timeAt(x + 3) - nanos;
  const lines = (logs.get(rank)?.spans ?? [])
      .filter(([start, length, activity]) => start <= nanos + (activity > REGION ? near : 0) && nanos <= start + length + (activity > REGION ? near : 0))
      .map(([, length, activity, name, site, peer]) => data.names[name] + (activity === 1 ? ' at ' + data.names[site] : '')
          + `: ${time(length)}${peer < 0 ? '' : ', for rank ' + peer}`);
  const messages = data.messages
      .filter(([sender, receiver, start, length]) => (sender === rank && Math.abs(start - nanos) < near)
          || (receiver === rank && Math.abs(start + length - nanos) < near))
      .map(([sender, receiver, , , size, name]) => `${bytes(size)} from ${sender} to ${receiver}: ${data.names[name]}`);
  return rank === undefined || x < LEFT ? '' : [`rank ${rank} at ${time(nanos, 6)}`, ...lines, ...messages.slice(0, 4)].join('\n');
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
const ranksPerBar = Math.ceil(data.ranks / MAX_BARS);
const means = key => Array.from({length: Math.ceil(data.ranks / ranksPerBar)}, (_, index) => {
  const group = Array.from({length: ranksPerBar}, (_, at) => logs.get(index * ranksPerBar + at)).filter(Boolean);
  return group.reduce((sum, log) => sum + log[key], 0) / Math.max(1, group.length);
});
const computing = means('computing'), waiting = means('waiting');
const barWidth = () => shares.clientWidth / waiting.length;

function drawShares() {
  const height = 80, context = pen(shares, height + TOP), width = barWidth();
  fill(context, '#f4f6f8', 0, 0, shares.clientWidth, height);
  waiting.forEach((waited, index) => {
    const busy = height * Math.min(1, computing[index] / data.end), idle = height * waited / data.end;
    const x = Math.floor(index * width), across = Math.ceil((index + 1) * width) - x - (width > 6 ? 2 : 0);
    fill(context, colour('computing'), x, height - busy, across, busy);
    fill(context, colour('waiting'), x, height - busy - idle, across, idle);
  });
  labelled(waiting.length, width, 40).forEach(index => label(context, index * ranksPerBar, index * width, height + 11, 'left'));
}

function describeShares(x) {
  const index = Math.floor(x / barWidth());
  return index in waiting
      ? `${ranksOf(index, ranksPerBar)}: computing ${time(computing[index])}, waiting ${time(waiting[index])}` : '';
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
  document.body.dataset.drawn = `${data.logs.reduce((sum, log) => sum + log.spans.length, 0)} spans, ${data.messages.length} messages`;
}

byId('ranks').addEventListener('input', event => choose(event.target.value));
shares.addEventListener('click', event => chooseFrom(Math.max(0, Math.floor(event.offsetX / barWidth()) * ranksPerBar - FIRST_ROWS / 2)));
addEventListener('resize', draw);
const linked = /ranks=(.*)/.exec(decodeURIComponent(location.hash));
if (linked) choose(byId('ranks').value = linked[1]); else chooseFrom(0);
draw();
