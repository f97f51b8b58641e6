/** Resources at one moment, under a story's own names. */
class View {
  constructor(objects = new Map()) {
    this.objects = objects;
  }

  all(kind) {
    return [...this.objects.values()].filter((object) => object.kind === kind);
  }

  /** Without a name, the only one of its kind. */
  one(kind, name) {
    const found = this.all(kind).filter(({ metadata }) => name === undefined || metadata.name === name);
    if (found.length !== 1) throw new Error(`Expected one ${kind} ${name ?? ''}, but found ${found.length}`);
    return found[0];
  }

  record({ object, gone }) {
    if (gone) this.objects.delete(object.metadata.uid);
    else this.objects.set(object.metadata.uid, object);
  }
}

/** The latest of what a story watches, and every change on the way. */
export class Recorder extends View {
  changes = [];
  listeners = new Set();

  record(change) {
    super.record(change);
    this.changes.push(change);
    for (const listener of this.listeners) listener(change);
  }

  /**
   * Returns a function that gives the state now and after each later change. They are in etcd's order, so a
   * status on the control plane is seen together with the pods that existed when it was written.
   */
  startRecording() {
    const view = new View(new Map(this.objects));
    const start = this.changes.length;
    const versionOf = ({ object }) => Number(object.metadata.resourceVersion);
    return () => {
      const replay = new View(new Map(view.objects));
      const changes = this.changes.slice(start).sort((a, b) => versionOf(a) - versionOf(b));
      return [view, ...changes.map((change) => (replay.record(change), new View(new Map(replay.objects))))];
    };
  }
}
