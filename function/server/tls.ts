import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync, watchFile } from 'node:fs';
import { join } from 'node:path';
import { createSecureContext, type SecureContextOptions } from 'node:tls';
import { ServerCredentials } from '@grpc/grpc-js';
import type { Logger } from 'pino';
import { errorMessage } from '../util/error-message.ts';

const files = { cert: 'tls.crt', key: 'tls.key', ca: 'ca.crt' };
const pollIntervalMs = 1000;

function readPem(path: string, check: (pem: Buffer) => unknown): Buffer {
  try {
    const pem = readFileSync(path);
    check(pem);
    return pem;
  } catch (error) {
    throw new Error(`cannot load ${path}: ${errorMessage(error)}`, { cause: error });
  }
}

function readCertificates(directory: string): SecureContextOptions {
  const parseCertificate = (pem: Buffer): X509Certificate => new X509Certificate(pem);
  const options = {
    cert: readPem(join(directory, files.cert), parseCertificate),
    key: readPem(join(directory, files.key), createPrivateKey),
    // Node accepts a CA file with no certificate in it, and the mistake would show only as refused clients.
    ca: readPem(join(directory, files.ca), parseCertificate),
  };
  try {
    createSecureContext(options);
  } catch (error) {
    throw new Error(`cannot use ${files.cert} with ${files.key} in ${directory}: ${errorMessage(error)}`, {
      cause: error,
    });
  }
  return options;
}

/**
 * The file watcher in grpc-js isn't used, because this has its certificates before the port opens, and keeps the old
 * ones if a rotation writes bad files.
 */
class RotatingCredentials extends ServerCredentials {
  constructor(certificates: SecureContextOptions) {
    super({ requestCert: true, rejectUnauthorized: true }, certificates);
  }

  rotate(certificates: SecureContextOptions): void {
    this.updateSecureContextOptions(certificates);
  }

  override _equals(other: ServerCredentials): boolean {
    return this === other;
  }
}

/** Serves only clients whose certificate the directory's CA signed, and follows changes to its files. */
export function mutualTlsCredentials(directory: string, log: Logger): ServerCredentials {
  const credentials = new RotatingCredentials(readCertificates(directory));
  const reload = (): void => {
    try {
      credentials.rotate(readCertificates(directory));
      log.info('Reloaded the TLS certificates');
    } catch (error) {
      log.warn({ error: errorMessage(error) }, 'Keeping the previous TLS certificates');
    }
  };
  // Polling follows the symbolic links that the kubelet swaps to update a Secret's volume.
  for (const file of Object.values(files)) {
    watchFile(join(directory, file), { interval: pollIntervalMs, persistent: false }, reload);
  }
  return credentials;
}
