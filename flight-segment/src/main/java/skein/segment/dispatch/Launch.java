package skein.segment.dispatch;

import skein.core.plan.QueryPlan;
import skein.segment.client.Topology;

/// A run of a plan that is about to start.
record Launch(Execution execution, QueryPlan plan, Topology topology, Footprint footprint) {}
