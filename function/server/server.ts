import { promisify } from 'node:util';
import { Server, type ServerCredentials, ServerInterceptingCall } from '@grpc/grpc-js';
import { errorMessage } from '../util/error-message.ts';
import { widenWindow } from './flow-control.ts';
import { addFunctionService, functionServiceNames, type Observers } from './function-service.ts';
import { addHealthService } from './health.ts';

/** Under the 30 seconds that Kubernetes gives a pod by default. */
const shutdownGraceMs = 25_000;

interface ServerOptions extends Observers {
  address: string;
  credentials: ServerCredentials;
  maxRequestBytes: number;
}

export interface RunningServer {
  /** With the port that was bound, where port 0 was asked for. */
  address: string;
  /** Refuses new calls, and resolves once the open ones have finished or run out of time. */
  stop(): Promise<void>;
}

async function bind(server: Server, address: string, credentials: ServerCredentials): Promise<string> {
  try {
    const port = await promisify(server.bindAsync.bind(server))(address, credentials);
    return address.replace(/\d+$/, String(port));
  } catch (error) {
    // grpc-js wraps the system's own error in a summary of the addresses that it tried.
    const cause = errorMessage(error).replace(/^No address added .*? errors: \[(.*)\]$/, '$1');
    throw new Error(`cannot listen on ${address}: ${cause}`, { cause: error });
  }
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { address, credentials, maxRequestBytes, log } = options;
  const server = new Server({
    // grpc-js refuses an oversized request without telling any handler or interceptor. So the handler enforces the
    // limit, where it can log and count the refusal, and this higher one only bounds what a call can buffer.
    'grpc.max_receive_message_length': 2 * maxRequestBytes,
    'grpc.enable_channelz': 0,
    interceptors: [
      (_method, call) => {
        widenWindow(call);
        return new ServerInterceptingCall(call);
      },
    ],
  });
  addFunctionService(server, options, maxRequestBytes);
  const health = addHealthService(server, functionServiceNames);

  return {
    address: await bind(server, address, credentials),
    stop: () =>
      new Promise((resolve) => {
        const deadline = setTimeout(() => {
          log.warn('Abandoning calls that did not finish in time');
          server.forceShutdown();
          resolve();
        }, shutdownGraceMs);
        health.stopServing();
        server.tryShutdown(() => {
          clearTimeout(deadline);
          resolve();
        });
      }),
  };
}
