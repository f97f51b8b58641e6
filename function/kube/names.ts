import { sha256 } from '../util/digest.ts';

/** What Kubernetes accepts as one sort of name. */
export interface NameRule {
  pattern: RegExp;
  maxLength: number;
}

export const subdomain: NameRule = {
  pattern: /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/,
  maxLength: 253,
};
export const dnsLabel: NameRule = { pattern: /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/, maxLength: 63 };
/** RFC 1035: a DNS label that starts with a letter. */
export const serviceName: NameRule = { pattern: /^[a-z]([-a-z0-9]*[a-z0-9])?$/, maxLength: 63 };
export const labelValue: NameRule = {
  pattern: /^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$/,
  maxLength: 63,
};
/** A name that also serves as a label value, as a composite's and a Deployment's do. */
export const shortSubdomain: NameRule = { ...subdomain, maxLength: 63 };

const hashLength = 5;

export function isValid(name: string, rule: NameRule): boolean {
  return name.length <= rule.maxLength && rule.pattern.test(name);
}

export function shortHash(text: string): string {
  return sha256(text).slice(0, hashLength);
}

/** The prefix, cut to leave room within `maxLength`, then a hash of the identity. */
export function hashedName(prefix: string, identity: string, maxLength = 63): string {
  const kept = prefix.slice(0, maxLength - hashLength - 1).replace(/-+$/, '');
  return `${kept}-${shortHash(identity)}`;
}

export function childName(parts: readonly string[], maxLength = 63): string {
  const full = parts.join('-');
  return hashedName(full, full, maxLength);
}

/** The name itself where it is valid; otherwise a valid one that is as distinct as the original. */
export function fitName(name: string, rule: NameRule): string {
  if (isValid(name, rule)) return name;
  const cleaned = name.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  const prefix = /^[a-z]/.test(cleaned) ? cleaned : `m-${cleaned.replace(/^-/, '')}`;
  return hashedName(prefix, name, rule.maxLength);
}
