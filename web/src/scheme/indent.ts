// Where DrRacket would start a line, given the list that is open there.

/** What has been read of a list. It is never changed, so the editor can keep one for any line. */
export interface OpenList {
  readonly parent?: OpenList;
  readonly count: number;
  /** The first item, if it is a name. */
  readonly head?: string;
  /** The column of the first item, or until there is one, the column after the bracket. */
  readonly headColumn: number;
  /** The line on which the latest item starts. */
  readonly line: number;
  /** The column that a further item lines up with. */
  readonly alignment: number;
}

/** Forms whose every part is indented as a body. */
const LIKE_DEFINE = /^(def.*|struct|local|match-define(-values)?)$/;
/** Forms with one special part, which is indented further than the body. */
const LIKE_LAMBDA =
  /^(lambda|λ|(let|letrec)\*?(-values|-syntax)?|let\/[ce]c|when|unless|case|do|match\*?|match-let\*?|parameterize|syntax-(rules|case)|module[*+]?|with-.*|for\*?(\/.*)?)$/;
/** Forms that are indented as a body if the first part starts on a line of its own. */
const LIKE_BEGIN = /^(begin.*|cond|case-lambda|match-lambda\*?|delay)$/;
/** Loops whose second part lines up with the first. */
const LIKE_FOLD = /^for\*?\/(fold|lists)$/;

export const openedAt = (column: number, parent?: OpenList): OpenList => ({
  parent,
  count: 0,
  headColumn: column + 1,
  line: 0,
  alignment: column + 1,
});

export function withItem(list: OpenList, line: number, column: number, name?: string): OpenList {
  const counted = { ...list, count: list.count + 1, line };
  if (list.count === 0) return { ...counted, head: name, headColumn: column, alignment: column };
  const leads = line !== list.line || list.count === 1;
  return leads ? { ...counted, alignment: column } : counted;
}

export function indentation(list?: OpenList): number {
  if (!list) return 0;
  const { count, head = "", headColumn, alignment } = list;
  if (LIKE_FOLD.test(head) && count <= 2) return alignment;
  if (LIKE_LAMBDA.test(head)) return headColumn + (count === 1 ? 3 : 1);
  if (LIKE_DEFINE.test(head) || (LIKE_BEGIN.test(head) && count === 1)) return headColumn + 1;
  return alignment;
}
