package io.jfabric.sim.engine;

import java.util.AbstractSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A set in the order of addition that is one small object until it holds two elements. Each rank
 * has several sets, and nearly always one element in each. Its iterator cannot remove.
 */
public final class SmallSet<T> extends AbstractSet<T> {
  private @Nullable T only;
  private @Nullable Set<T> several;

  public SmallSet() {}

  @Override
  public boolean add(T element) {
    if (several != null) {
      return several.add(element);
    }
    if (only == null) {
      only = element;
      return true;
    }
    if (only.equals(element)) {
      return false;
    }
    several = new LinkedHashSet<>();
    several.add(only);
    only = null;
    return several.add(element);
  }

  @Override
  public boolean remove(@Nullable Object element) {
    if (only != null && only.equals(element)) {
      only = null;
      return true;
    }
    return several != null && several.remove(element);
  }

  @Override
  public void clear() {
    only = null;
    several = null;
  }

  @Override
  public int size() {
    if (several != null) {
      return several.size();
    }
    return only == null ? 0 : 1;
  }

  @Override
  public Iterator<T> iterator() {
    if (several != null) {
      return Collections.unmodifiableSet(several).iterator();
    }
    return only == null ? Collections.emptyIterator() : Set.of(only).iterator();
  }
}
