import type { ModelReplicaSpec } from '../api/model-replica.ts';
import { blockSize } from '../workloads/engine-flags.ts';

// Written as text because its checksum is on the picker's pods: a change of layout would restart them all.
// The block size, a number, is the only part that comes from the user.

const prefixCachePlugins = (blockSizeTokens: number): string => `\
apiVersion: llm-d.ai/v1alpha1
kind: EndpointPickerConfig
plugins:
- type: approx-prefix-cache-producer
  parameters:
    autoTune: false
    blockSizeTokens: ${blockSizeTokens}
    maxPrefixBlocksToMatch: 256
    lruCapacityPerServer: 31250
- type: prefix-cache-scorer
`;

const scoring = `\
  - pluginRef: max-score-picker
  - pluginRef: prefix-cache-scorer
    weight: 2
  - pluginRef: queue-scorer
    weight: 1`;

const unified = `\
- type: queue-scorer
- type: max-score-picker
schedulingProfiles:
- name: default
  plugins:
${scoring}
`;

const prefillDecode = `\
- type: disagg-headers-handler
- type: queue-scorer
- type: prefill-filter
- type: decode-filter
- type: max-score-picker
- type: prefix-based-pd-decider
  parameters:
    nonCachedTokens: 16
- type: disagg-profile-handler
  parameters:
    deciders:
      prefill: prefix-based-pd-decider
schedulingProfiles:
- name: prefill
  plugins:
  - pluginRef: prefill-filter
${scoring}
- name: decode
  plugins:
  - pluginRef: decode-filter
${scoring}
`;

/** The picker's configuration file: prefer a pod that has the prompt's prefix cached, then a short queue. */
export function pickerConfig({ engines, serving }: ModelReplicaSpec): string {
  return (
    prefixCachePlugins(blockSize(engines)) + (serving?.mode === 'PrefillDecode' ? prefillDecode : unified)
  );
}
