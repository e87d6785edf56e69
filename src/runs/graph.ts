import type { Instance } from './task.ts';

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

function cycleError(start: Instance, placed: Set<Instance>): Error {
  const trail: Instance[] = [];
  let at = start;
  for (; !trail.includes(at); at = at.parents.find((parent) => !placed.has(parent)) ?? at) trail.push(at);
  const names = [...trail.slice(trail.indexOf(at)), at].map(({ name }) => name);
  return at.blame('needs', `these tasks need each other in a cycle: ${names.join(' → ')}. Remove one of those needs.`);
}

/** Each task after those that it needs. A cycle is refused. */
export function parentsFirst(instances: Instance[]): Instance[] {
  const waits = new Map(instances.map((instance) => [instance, instance.parents.length]));
  const children = new Map(instances.map((instance) => [instance, [] as Instance[]]));
  for (const child of instances) for (const parent of child.parents) children.get(parent)?.push(child);
  const placed = new Set(instances.filter(({ parents }) => parents.length === 0));
  for (const parent of placed) {
    for (const child of children.get(parent) ?? []) {
      waits.set(child, (waits.get(child) ?? 0) - 1);
      if (waits.get(child) === 0) placed.add(child);
    }
  }
  const stuck = instances.find((instance) => !placed.has(instance));
  if (stuck) throw cycleError(stuck, placed);
  return [...placed];
}

/** The sets of tasks that are tied by needs or by a branch. */
function chains(instances: Instance[]): Instance[][] {
  const ties = new Map(instances.map((instance) => [instance, [] as Instance[]]));
  const onBranch = new Map(
    instances.flatMap((instance) => (instance.spec.branch ? [[instance.spec.branch, instance] as const] : [])),
  );
  for (const one of instances) {
    for (const other of [...one.parents, onBranch.get(one.spec.branch ?? '') ?? one]) {
      ties.get(one)?.push(other);
      ties.get(other)?.push(one);
    }
  }
  return instances.flatMap((first) => {
    if (!ties.has(first)) return [];
    const chain = new Set([first]);
    for (const member of chain) {
      for (const other of ties.get(member) ?? []) chain.add(other);
      ties.delete(member);
    }
    return [[...chain]];
  });
}

/** The longest chain goes to the emptiest shard, and so on. Only the file decides, so every machine agrees. */
export function inShard(instances: Instance[], { index, count }: Shard): Set<Instance> {
  const shards = Array.from({ length: Math.min(count, instances.length) }, (): Instance[] => []);
  for (const chain of chains(instances).sort((one, other) => other.length - one.length)) {
    shards.reduce((emptiest, shard) => (shard.length < emptiest.length ? shard : emptiest)).push(...chain);
  }
  return new Set(shards[index - 1]);
}
