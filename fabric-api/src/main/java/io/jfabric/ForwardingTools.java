package io.jfabric;

import org.jspecify.annotations.Nullable;

/** The tools of a {@link Domain} that was written against release 1.0. */
@SuppressWarnings("deprecation")
record ForwardingTools(Domain domain) implements DomainTools {
  @Override
  public void labelWaits(@Nullable Object label) {
    domain.labelWaits(label);
  }

  @Override
  public boolean isObserved() {
    return domain.isObserved();
  }

  @Override
  public boolean buffersSends() {
    return domain.buffersSends();
  }

  @Override
  public void report(String finding) {
    domain.report(finding);
  }

  @Override
  public void warn(String finding) {
    domain.warn(finding);
  }
}
