package io.jfabric.testkit;

import io.jfabric.Job;
import io.jfabric.sim.Simulation;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Lets a class's {@code BeforeAll} and {@code AfterAll} methods take the rank's {@link Job} or the
 * {@link Simulation}. A method that does so runs in the ranks of each {@link RankTest}, and not
 * outside them.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(RankLifecycleExtension.class)
@SuppressWarnings("exports") // Only JUnit, to which its package is open, needs the extension.
public @interface RankTestClass {}
