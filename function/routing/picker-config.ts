import type { ModelReplicaSpec } from '../api/model-replica.ts';
import { blockSize } from '../workloads/engine-flags.ts';

// The file is kept as literal text because the picker's pods carry its checksum, so a change of formatting alone
// would restart them all. Nothing needs escaping: the only part that comes from the user is the block size, a
// number.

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
