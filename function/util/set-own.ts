/** Once an object has had an index this high, V8 keeps its numeric keys in a hash table. */
const farIndex = 2 ** 30;

function startsWithDigit(key: string): boolean {
  const code = key.charCodeAt(0);
  return code >= 0x30 && code <= 0x39;
}

/** `target[key] = value`, for a key that a user chose. */
export function setOwn<T>(target: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__') {
    // Assigning would lose the key, which a ConfigMap may have, and change the object's prototype.
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
    return;
  }
  if (startsWithDigit(key) && !(farIndex in target)) {
    // Otherwise `{"1000": 0}` gets an array of 1,500 slots, and a megabyte of those takes over a gigabyte.
    target[farIndex] = value;
    Reflect.deleteProperty(target, farIndex);
  }
  target[key] = value;
}
