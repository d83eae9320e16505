/** Sandboxes in Kubernetes pods. {@link dev.rivumi.sandbox.kubernetes.KubernetesProviderFactory} takes the pod hook. */
@NullMarked
package dev.rivumi.sandbox.kubernetes;

import org.jspecify.annotations.NullMarked;
