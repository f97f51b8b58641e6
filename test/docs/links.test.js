import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { read, root } from './pages.js';

const index = 'docs/README.md';
const manual = readdirSync(join(root, 'docs'), { recursive: true })
  .filter((file) => file.endsWith('.md'))
  .map((file) => join('docs', file));

/** A page without its code blocks, in which a shell comment would look like a heading. */
const proseOf = (page) => read(page).replaceAll(/^ *```.*?^ *```$/gms, '');

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** A page's relative links, each with its file's path from the root of the repository. */
const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)(.*?)\)/g)].map(([, link]) => {
    const [path, anchor] = link.split('#');
    return { link, file: path ? join(dirname(page), path) : page, anchor };
  });

const resolves = ({ file, anchor }) =>
  existsSync(join(root, file)) && (anchor === undefined || anchorsOf(file).includes(anchor));

test('every relative link leads to a file, and to a heading if it names one', () => {
  const broken = ['README.md', ...manual].flatMap((page) =>
    linksOf(page)
      .filter((each) => !resolves(each))
      .map(({ link }) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the index lists every page once', () => {
  const listed = linksOf(index).map(({ file }) => file);
  expect(listed.sort()).toEqual(manual.filter((page) => page !== index).sort());
});
