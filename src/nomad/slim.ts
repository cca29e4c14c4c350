// Cuts Nomad's objects down to the fields that we read, because a job can have ten thousand allocations.
import type { Allocation, Network, Node, TaskEvent, TaskState } from '../model/nomad.ts'

export function slimAllocation(alloc: Allocation): Allocation {
  const resources = alloc.AllocatedResources
  return {
    ID: alloc.ID,
    Name: alloc.Name,
    Namespace: alloc.Namespace,
    JobID: alloc.JobID,
    JobVersion: alloc.JobVersion,
    EvalID: alloc.EvalID,
    TaskGroup: alloc.TaskGroup,
    NodeID: alloc.NodeID,
    NodeName: alloc.NodeName,
    DesiredStatus: alloc.DesiredStatus,
    DesiredDescription: alloc.DesiredDescription,
    ClientStatus: alloc.ClientStatus,
    ClientDescription: alloc.ClientDescription,
    DeploymentStatus: alloc.DeploymentStatus && { ...alloc.DeploymentStatus },
    NetworkStatus: alloc.NetworkStatus && {
      Address: alloc.NetworkStatus.Address,
      AddressIPv6: alloc.NetworkStatus.AddressIPv6,
    },
    TaskStates: mapValues(alloc.TaskStates, (state) => slimTask(state, alloc)),
    NextAllocation: alloc.NextAllocation,
    FollowupEvalID: alloc.FollowupEvalID,
    RescheduleTracker: alloc.RescheduleTracker,
    AllocatedResources: resources && {
      Shared: {
        Ports: resources.Shared?.Ports,
        Networks: resources.Shared?.Ports?.length ? null : resources.Shared?.Networks,
      },
      Tasks: mapValues(resources.Tasks, (task): { Networks?: Network[] | null } => ({ Networks: task.Networks })),
    },
    CreateIndex: alloc.CreateIndex,
    ModifyIndex: alloc.ModifyIndex,
    ModifyTime: alloc.ModifyTime,
  }
}

/** The events of a task that has simply started explain nothing, so they are dropped. */
function slimTask(state: TaskState, alloc: Allocation): TaskState {
  const { State, Failed, Restarts, StartedAt, FinishedAt, LastRestart, Events } = state
  const isUneventful = State === 'running' && Restarts === 0 && Events?.at(-1)?.Type === 'Started'
  const isWell = isUneventful && alloc.DeploymentStatus?.Healthy !== false
  return { State, Failed, Restarts, StartedAt, FinishedAt, LastRestart, Events: isWell ? null : Events?.map(slimEvent) }
}

function slimEvent({ Type, Time, DisplayMessage, ExitCode, Details }: TaskEvent): TaskEvent {
  const isTelling = Type === 'Terminated' || Type === 'Restarting' || Details?.fails_task === 'true'
  return { Type, Time, DisplayMessage, ExitCode, Details: isTelling ? Details : null }
}

export function slimNode(node: Node): Node {
  const { ID, Name, Datacenter, NodePool, NodeClass, Status, SchedulingEligibility, Drain, ModifyIndex } = node
  const { Attributes, Meta, HostVolumes } = node
  const Drivers = mapValues(node.Drivers, ({ Detected, Healthy }) => ({ Detected, Healthy }))
  return {
    ID,
    Name,
    Datacenter,
    NodePool,
    NodeClass,
    Status,
    SchedulingEligibility,
    Drain,
    ModifyIndex,
    Drivers,
    Attributes,
    Meta,
    HostVolumes,
  }
}

function mapValues<A, B>(
  record: Record<string, A> | null | undefined,
  change: (value: A) => B,
): Record<string, B> | null {
  return record ? Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)])) : null
}
