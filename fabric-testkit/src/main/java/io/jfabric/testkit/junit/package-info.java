/** The JUnit extension behind {@link io.jfabric.testkit.RankTest}. */
@NullMarked
package io.jfabric.testkit.junit;

import org.jspecify.annotations.NullMarked;
