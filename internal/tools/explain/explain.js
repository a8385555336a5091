const run = JSON.parse(document.getElementById('data').textContent);
const main = document.querySelector('main');
const cpu = Object.values(run.cpu).reduce((sum, time) => sum + time, 0);
run.methods.forEach((method, index) => { method.index = index; });

// h makes an element. Strings among its children become text, so nothing here is ever parsed as markup.
function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== undefined && child !== false) element.append(child);
  }
  return element;
}

const faint = (...children) => h('span', {class: 'faint'}, children);
const count = n => n.toLocaleString('en');
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;
const time = ns => ns >= 1e9 ? `${(ns / 1e9).toPrecision(4)} s` : `${(ns / 1e6).toFixed(1)} ms`;
const share = ns => ns ? `${(100 * ns / cpu).toFixed(1)}%` : '';
const simple = name => name.replace(/(\w+[./])+(?!0x)/g, '').replace('/0x00000000', '/0x');
const fullName = m => `${m.class}::${m.name}(${m.parameters})`;

function methodLink(index, parameters = '') {
  const m = run.methods[index];
  return h('a', {href: `#m=${index}${parameters}`, title: fullName(m)}, `${simple(m.class)}::${m.name}`);
}

function spotLink(at) {
  const m = run.methods[at.method];
  return [methodLink(at.method, `&bci=${at.bci}`), ' ', faint(m.file && at.line ? `${m.file}:${at.line}` : `@ ${at.bci}`)];
}

// table shows the first rows, and more on request. A heading that starts with > is that of a column of numbers.
function table(headings, items, cells, first = 10) {
  const style = column => ({class: headings[column].startsWith('>') && 'number'});
  const element = h('table', {}, h('tr', {}, headings.map((text, column) => h('th', style(column), text.replace('>', '')))));
  const more = h('button', {click: () => extend(200)});
  let shown = 0;
  function extend(rows) {
    for (const item of items.slice(shown, shown += rows)) {
      element.append(h('tr', {}, cells(item).map((cell, column) => h('td', style(column), cell))));
    }
    more.textContent = `Show more (${count(items.length - shown)})`;
    more.hidden = shown >= items.length;
  }
  extend(first);
  return [element, more];
}

function section(id, title, about, items, build) {
  return h('section', {id}, h('h2', {}, title), items.length ? [h('p', {}, about), build()] : h('p', {}, 'None.'));
}

// The overview.

const activities = [
  ['level 0', 'interpreter and natives', '#d9822b'], ['level 1', 'level 1', '#1b9aaa'], ['level 2', 'level 2', '#7aa7e8'],
  ['level 3', 'level 3', '#2f81f7'], ['level 4', 'level 4', '#2da44e'], ['compiler', 'compilers, slowed by this report', '#a371f7'],
  ['collector', 'collector', '#d6569b'], ['runtime', 'rest of the VM', '#8c959f'],
].filter(([key]) => run.cpu[key]);

function levelOf(m) {
  if (m.native) return 'native';
  return m.level < 4 && m.inlined ? `${m.level}, inlined at 4` : `${m.level}`;
}

const hottestFirst = run.methods.toSorted((a, b) => b.self - a.self || b.total - a.total || b.calls - a.calls);

function methodTable(methods, first) {
  const bar = m => h('span', {class: 'bar', style: `width:${60 * m.self / (hottestFirst[0].self || 1)}px`});
  return table(['>Own CPU', '>With callees', 'Method', 'Best level', '>Compiled', '>Deoptimized'], methods, m => [
    [bar(m), share(m.self)], share(m.total), [methodLink(m.index), faint(`(${simple(m.parameters)})`)], levelOf(m),
    m.compilations || '', m.traps ? h('span', {class: 'bad'}, count(m.traps)) : '',
  ], first);
}

function overview() {
  const hot = hottestFirst.filter(m => m.self);
  const compilations = run.compilations.reduce((sum, n) => sum + n);
  const traps = run.methods.reduce((sum, m) => sum + m.traps, 0);
  return [
    h('h1', {}, 'What the JIT did'),
    h('p', {class: 'faint command'}, h('code', {}, run.command)),
    h('p', {}, `It ran for ${time(run.uptime)} on ${time(cpu)} of CPU, and ended with status ${run.status}. `,
      `It had ${plural(compilations, 'compilation')}, ${count(run.compilations[4])} of them at level 4, and ${plural(traps, 'deoptimization')}.`),
    !run.ended && h('p', {class: 'bad'}, 'The VM was killed, so there are no samples and no bytecode.'),
    h('div', {class: 'shares'}, activities.map(([key, name, colour]) => h('div', {title: name, style: `flex:${run.cpu[key]};background:${colour}`}))),
    h('p', {class: 'key'}, activities.map(([key, name, colour]) => h('span', {}, h('i', {style: `background:${colour}`}), `${name} ${share(run.cpu[key])}`))),
    section('hot', 'Hottest methods', `By ${plural(run.samples, 'sample')} of the running threads. An inlined method keeps its own time.`, hot, () => methodTable(hot)),
    section('stuck', 'Stuck below level 4', 'Methods that took time in slower code, and did not end in optimised code.', run.stuck,
      () => table(['>CPU', 'Method', 'Best level', 'Why'], run.stuck, f => [share(f.cpu), methodLink(f.at.method), run.methods[f.at.method].level, f.text], 8)),
    section('traps', 'Deoptimizations', 'Lost bets, the most repeated first. A few at one place are how the compiler learns; many are a cost.', run.traps,
      () => table(['>Times', 'Where', 'Reason'], run.traps, f => [count(f.count), spotLink(f.at), f.text], 8)),
    section('calls', 'Hot calls that were not inlined', 'Calls that level 4 code still makes, with the time of the frames that they made.', run.notInlined,
      () => table(['>CPU', 'Call of', 'From', 'Why'], run.notInlined, f => [share(f.cpu), methodLink(f.callee), spotLink(f.at), f.text], 8)),
    section('megamorphic', 'Megamorphic calls', 'Calls that saw more than two classes. The counts are from before level 4.', run.megamorphic,
      () => table(['>CPU', '>Calls', 'Where', 'Receivers'], run.megamorphic, f => [share(f.cpu), count(f.count), spotLink(f.at), f.text], 8)),
  ];
}

let filter = '';

function methodList() {
  const results = h('div', {});
  function search(text) {
    const words = (filter = text).toLowerCase().split(/\s+/);
    const found = hottestFirst.filter(m => words.every(word => fullName(m).toLowerCase().includes(word)));
    results.replaceChildren(...methodTable(found, 100));
  }
  search(filter);
  return [h('input', {type: 'search', value: filter, placeholder: 'Filter by class or method', 'aria-label': 'Filter', input: e => search(e.target.value)}), results];
}

// One method.

async function unpack(m) {
  const bytes = Uint8Array.from(atob(m.detail), c => c.charCodeAt(0));
  const detail = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw'))).json();
  return {history: [], source: [], bytecode: [], hosts: [], compilations: [], ...detail};
}

const gutter = text => h('span', {class: 'gutter'}, text);
const remark = (text, bad) => h('div', {class: bad ? 'remark bad' : 'remark'}, text);

function sourcePane(m, detail, lost) {
  if (!detail.source.length) return h('p', {class: 'faint'}, m.file ? `${m.file} was not found. Say where it is with --source-path.` : 'Its class names no source file.');
  const indent = Math.min(...detail.source.filter(line => line.text.trim()).map(line => line.text.search(/\S/)));
  const used = new Set(detail.bytecode.map(instruction => instruction.line));
  return detail.source.map((line, i) => [
    i > 0 && line.number > detail.source[i - 1].number + 1 && h('div', {}, gutter('⋮')),
    h('div', {'data-line': used.has(line.number) && line.number}, gutter(line.number), line.text.slice(indent), lost(at => at.line === line.number)),
  ]);
}

function countsOf({text, counts = [], receivers = [], others, nulls}) {
  if (counts.some(n => n)) {
    return text.startsWith('if') ? `taken ${count(counts[0])}, not taken ${count(counts[1])}` : `default ${count(counts[0])}, cases ${counts.slice(1).join(' ')}`;
  }
  return [...receivers.map(r => `${simple(r.class)} ${count(r.count)}`), others && `others ${count(others)}`, nulls && `null ${count(nulls)}`].filter(Boolean).join(', ');
}

function bytecodePane(detail, lost) {
  return detail.bytecode.map(instruction => {
    const counts = countsOf(instruction);
    return h('div', {'data-line': instruction.line ?? 0, 'data-bci': instruction.bci},
      gutter(instruction.bci), instruction.text, counts && remark(counts), lost(at => at.bci === instruction.bci));
  });
}

function machinePane(code) {
  if (!code) return h('p', {class: 'faint'}, 'It has no code of its own.');
  if (!code.blocks) return h('p', {class: 'faint'}, 'Left out, to keep the page small. Run again with --focus and this method.');
  let last;
  return code.blocks.map(block => {
    const inner = code.places?.[block.place];
    let outer = inner;
    while (outer && outer.caller >= 0) outer = code.places[outer.caller];
    const origin = `${inner?.method} ${inner?.line} ${outer?.line}`;
    const heading = origin !== last && h('div', {class: 'origin'},
      !inner ? '; entry, exit or slow path' : inner === outer ? `; line ${inner.line ?? '?'}` : ['; ', spotLink(inner)]);
    last = origin;
    return h('div', {'data-line': outer && (outer.line ?? 0), 'data-bci': outer?.bci},
      heading, block.lines.map((text, i) => h('div', {}, gutter(block.offsets[i].toString(16)), text)));
  });
}

// choose marks in every pane what belongs to the same bytecode as row, or else to the same source line.
function choose(panes, row) {
  const {line, bci} = row.dataset;
  for (const pane of panes.querySelectorAll('.pane')) {
    const rows = [...pane.querySelectorAll('[data-line]')];
    const exact = bci === undefined ? [] : rows.filter(r => r.dataset.bci === bci);
    const chosen = new Set(exact.length ? exact : rows.filter(r => r.dataset.line === line));
    for (const r of rows) r.classList.toggle('chosen', chosen.has(r));
    const [first] = chosen;
    if (first && !pane.contains(row)) pane.scrollTop = first.offsetTop - pane.clientHeight / 3;
  }
}

function codePanes(m, detail, code) {
  const lost = matches => {
    const reasons = new Set(detail.history.filter(e => e.at?.method === m.index && matches(e.at)).map(e => e.text));
    return [...reasons].map(text => remark(text, true));
  };
  const pane = (id, title, rows) => h('div', {}, h('h3', {}, title), h('div', {class: 'pane', id}, rows));
  const panes = h('div', {class: 'panes', click: event => {
    const row = event.target.closest('[data-line]');
    if (row) choose(panes, row);
  }}, pane('source', 'Source', sourcePane(m, detail, lost)), pane('bytecode', 'Bytecode, with its profile', bytecodePane(detail, lost)),
  pane('machine', 'Machine code', machinePane(code)));
  return panes;
}

const meanings = {
  unstable_if: 'the branch goes only the way it has gone', unreached: 'this never runs', null_check: 'it is not null',
  div0_check: 'the divisor is not zero', range_check: 'the index is in bounds', class_check: 'the object has the class seen so far',
  bimorphic_or_optimized_type_check: 'the object has one of two classes', array_check: 'the array has its declared class',
  predicate: 'a check moved out of the loop passes', profile_predicate: 'a check moved out of the loop passes',
  unloaded: 'code that names an unloaded class never runs', uninitialized: 'code that needs an uninitialised class never runs',
  intrinsic_or_type_checked_inlining: 'an intrinsic covers the case', loop_limit_check: 'the loop is short',
};

function compilationSections({bets = [], assumptions = [], inlining = [], graphs = [], level}) {
  const outcome = bet => bet.lost ? h('span', {class: 'bad'}, `lost ${plural(bet.lost, 'time')}`) : 'held';
  const graph = ({pass, text}) => h('details', {toggle: ({target}) => target.children.length > 1 || target.append(h('pre', {}, text))},
    h('summary', {}, pass, ' ', faint(plural(text.trimEnd().split('\n').length, 'line'))));
  return [
    (level === 4 || assumptions.length > 0) && section('bets', 'Bets', 'What this code assumes. When a bet is lost, the frame moves to the interpreter.', [...bets, ...assumptions], () => [
      bets.length > 0 && table(['Where', 'That', 'Outcome'], bets, bet => [spotLink(bet.at), [meanings[bet.reason], ' ', faint(bet.reason)], outcome(bet)]),
      assumptions.length > 0 && h('p', {}, `Until a new class or target says otherwise: ${assumptions.join('; ')}.`),
    ]),
    section('inlining', 'Inlining', 'Each call, under the one that it was inlined through.', inlining, () => table(['Callee', '>Bytes', '>Line', 'Decision'], inlining, site => [
      h('div', {style: `padding-left:${site.depth * 1.1}em`}, methodLink(site.callee)), site.bytes || '',
      h('a', {href: `#m=${site.at.method}&bci=${site.at.bci}`}, site.at.line || `@ ${site.at.bci}`),
      [h('span', {class: site.inlined ? 'good' : 'bad'}, site.inlined ? site.reason : `not inlined: ${site.reason}`),
        site.receiver && faint(` ${site.percent ?? 0}% ${simple(site.receiver)}`)],
    ], 40)),
    level === 4 && h('section', {id: 'graphs'}, h('h2', {}, 'SSA'),
      h('p', {}, graphs.length ? 'The graph after each pass that changed it.' : 'Not kept. Run again with --focus and this method.'), graphs.map(graph)),
  ];
}

async function methodPage(m, id) {
  const detail = await unpack(m);
  const code = detail.compilations.find(c => c.id === id) ?? detail.compilations.findLast(c => c.level === 4) ?? detail.compilations.at(-1);
  const codeLink = (id, text, attributes) => h('a', {href: `#m=${m.index}&c=${id}`, ...attributes}, text);
  const hosts = detail.hosts.slice(0, 12);
  return [
    h('h1', {}, `${m.class}::${m.name}`, faint(`(${simple(m.parameters)})`)),
    h('p', {}, m.total > 0 && `${share(m.self) || '0%'} of the CPU, and ${share(m.total)} with its callees. `,
      m.native ? 'It is native. ' : detail.bytecode.length ? `Below level 4 it had ${plural(m.calls, 'call')} and ${plural(detail.loops, 'loop trip')}. ` : 'It has no profile. ',
      hosts.length > 0 && ['Level 4 inlined it into ', hosts.map((host, i) => [i > 0 && ', ', methodLink(host)]),
        detail.hosts.length > hosts.length && ` and ${detail.hosts.length - hosts.length} more`, '.']),
    run.stuck.filter(f => f.at.method === m.index).map(f => h('p', {class: 'bad'}, `Not at level 4: ${f.text}.`)),
    detail.history.length > 0 && h('section', {id: 'history'}, h('h2', {}, 'History'), table(['>Time', 'Code', 'Event'], detail.history, e => [
      time(e.uptime), e.compilation && codeLink(e.compilation, `#${e.compilation}`),
      [h('span', {class: e.bad && 'bad'}, e.text), e.times > 1 && ` ×${count(e.times)}`, e.at && [' at ', spotLink(e.at)]],
    ], 14)),
    (detail.bytecode.length > 0 || code !== undefined) && h('section', {id: 'code'}, h('h2', {}, 'Code'), h('p', {}, 'Click a line to mark it in all three.'),
      h('div', {class: 'tabs'}, detail.compilations.map(c => codeLink(c.id, `#${c.id} ${c.name}`, {'aria-current': c === code}))), codePanes(m, detail, code)),
    code && compilationSections(code),
  ];
}

async function show() {
  const hash = location.hash;
  const route = new URLSearchParams(hash.slice(1));
  const m = run.methods[route.get('m')];
  const body = m ? await methodPage(m, Number(route.get('c'))) : route.has('methods') ? methodList() : overview();
  if (hash !== location.hash) return;
  main.replaceChildren(h('div', {}, h('nav', {}, h('b', {}, run.title), h('a', {href: '#'}, 'Overview'),
    h('a', {href: '#methods'}, `All methods (${count(run.methods.length)})`), m && methodLink(m.index)), body));
  scrollTo(0, 0);
  if (route.has('bci') || route.has('c')) document.getElementById('code')?.scrollIntoView();
  const row = route.has('bci') && main.querySelector(`#bytecode [data-bci="${Number(route.get('bci'))}"]`);
  if (row) {
    choose(row.closest('.panes'), row);
    row.parentElement.scrollTop = row.offsetTop - row.parentElement.clientHeight / 3;
  }
  main.dataset.shows = hash;
}

addEventListener('hashchange', show);
show();
