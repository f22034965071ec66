package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.DomainTools;
import io.jfabric.Layer;
import io.jfabric.core.observe.Observer;
import io.jfabric.log.Loggers;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Passes what a layer says on to the domain's observer, and asks its policy. */
final class CoreDomainTools implements DomainTools {
  private final DomainParts parts;
  volatile @Nullable Layer layer;

  CoreDomainTools(DomainParts parts) {
    this.parts = parts;
  }

  @Override
  public void labelWaits(@Nullable Object label) {
    parts.waits.label(label);
  }

  @Override
  public boolean isObserved() {
    return parts.observer != null && parts.observer.isChecking();
  }

  @Override
  public void describeLayer(Layer described) {
    layer = requireNonNull(described, "layer");
    Observer observer = parts.observer;
    if (observer != null) {
      parts.lock.run(() -> observer.layer(described));
    }
  }

  @Override
  public boolean withholdsReceives() {
    return parts.policy != null && parts.policy.withholdsReceives();
  }

  @Override
  public boolean buffersSends() {
    return parts.policy == null || parts.policy.eagerLimitBytes(0) >= 0;
  }

  @Override
  public void report(String finding) {
    tell(finding, Observer::finding);
  }

  @Override
  public void warn(String finding) {
    tell(finding, Observer::warning);
  }

  private void tell(String finding, BiConsumer<Observer, String> how) {
    requireNonNull(finding, "finding");
    Observer observer = parts.observer;
    if (observer == null || !observer.isChecking()) {
      Loggers.of(CoreDomain.class).warn("{}", finding);
    } else {
      parts.lock.run(() -> how.accept(observer, finding));
    }
  }
}
