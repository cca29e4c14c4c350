export type JobType = 'service' | 'batch' | 'system' | 'sysbatch';
/** A job as written: the server fills in whatever is null or absent. Fields not named here pass through. */
export interface JobDefinition {
    ID: string;
    Name?: string | null;
    Namespace?: string | null;
    Region?: string | null;
    Type?: JobType | null;
    Meta?: Record<string, string> | null;
    TaskGroups?: TaskGroup[] | null;
    Periodic?: {
        Enabled?: boolean | null;
        ProhibitOverlap?: boolean | null;
    } | null;
    Multiregion?: {
        Regions?: {
            Name: string;
            Count?: number | null;
        }[] | null;
    } | null;
    ParameterizedJob?: {
        Payload?: string;
        MetaRequired?: string[] | null;
        MetaOptional?: string[] | null;
    } | null;
}
/** A job as the server stores it. */
export interface Job extends JobDefinition {
    Type: JobType;
    Namespace: string;
    TaskGroups: TaskGroup[];
    Datacenters: string[] | null;
    NodePool?: string;
    Constraints?: Constraint[] | null;
    ParentID?: string;
    Dispatched?: boolean;
    DispatchIdempotencyToken?: string;
    NomadTokenID?: string;
    Status: string;
    Stop: boolean;
    Stable: boolean;
    Version: number;
    VersionTag?: {
        Name: string;
    } | null;
    SubmitTime: number;
    CreateIndex: number;
    ModifyIndex: number;
    JobModifyIndex: number;
}
export interface JobStub extends Pick<Job, 'ID' | 'Namespace' | 'Type' | 'Status' | 'Stop' | 'ParentID' | 'CreateIndex' | 'ModifyIndex'> {
    JobSummary: JobSummary | null;
}
export interface JobSummary {
    Summary: Record<string, {
        Queued: number;
        Starting: number;
        Running: number;
        Failed: number;
        Complete?: number;
        Lost?: number;
    }> | null;
    ModifyIndex?: number;
    Children?: {
        Pending: number;
        Running: number;
        Dead: number;
    } | null;
}
/** The source of a job, as Nomad's UI shows it. */
export interface Submission {
    Source: string;
    Format: 'hcl2' | 'json';
    VariableFlags?: Record<string, string> | null;
    Variables?: string;
}
export interface TaskGroup {
    Name: string;
    Count?: number | null;
    Tasks?: Task[] | null;
    Meta?: Record<string, string> | null;
    Constraints?: Constraint[] | null;
    Networks?: Network[] | null;
    Services?: Service[] | null;
    Volumes?: Record<string, {
        Type: string;
        Source: string;
        AccessMode?: string;
    }> | null;
    Scaling?: {
        Min?: number | null;
        Max?: number | null;
    } | null;
    Update?: UpdateStrategy | null;
    Migrate?: Pick<UpdateStrategy, 'HealthCheck' | 'MinHealthyTime' | 'HealthyDeadline'> | null;
    ShutdownDelay?: number | null;
    Disconnect?: {
        LostAfter?: number | null;
    } | null;
    MaxClientDisconnect?: number | null;
    ReschedulePolicy?: {
        Attempts: number;
        Interval: number;
        Unlimited: boolean;
    } | null;
}
/** Here and in all of Nomad's objects, a duration is in nanoseconds. */
export interface UpdateStrategy {
    MaxParallel: number;
    HealthCheck: string;
    MinHealthyTime: number;
    HealthyDeadline: number;
    ProgressDeadline?: number;
    Canary?: number;
    AutoPromote?: boolean;
    AutoRevert?: boolean;
}
export interface Template {
    EmbeddedTmpl?: string | null;
    SourcePath?: string | null;
    DestPath?: string | null;
    ChangeMode?: string | null;
    Splay?: number | null;
    Wait?: {
        Min?: number | null;
        Max?: number | null;
    } | null;
    Once?: boolean | null;
    Envvars?: boolean | null;
    LeftDelim?: string | null;
    RightDelim?: string | null;
}
export interface Task {
    Name: string;
    Kind?: string;
    Templates?: Template[] | null;
    Secrets?: {
        Name: string;
        Provider: string;
        Path: string;
        Config?: {
            namespace?: string;
        } | null;
    }[] | null;
    Vault?: unknown;
    ScalingPolicies?: unknown[] | null;
    ShutdownDelay?: number | null;
    KillTimeout?: number | null;
    Driver?: string;
    Config?: Record<string, unknown> | null;
    Leader?: boolean;
    Lifecycle?: {
        Hook: string;
        Sidecar: boolean;
    } | null;
    Env?: Record<string, string> | null;
    Meta?: Record<string, string> | null;
    Constraints?: Constraint[] | null;
    Services?: Service[] | null;
    Resources?: {
        CPU?: number | null;
        Cores?: number | null;
        MemoryMB?: number | null;
        MemoryMaxMB?: number | null;
        Networks?: Network[] | null;
        Devices?: unknown[] | null;
    } | null;
}
export interface Constraint {
    LTarget: string;
    RTarget: string;
    Operand: string;
}
export interface Network {
    Mode?: string;
    IP?: string;
    ReservedPorts?: Port[] | null;
    DynamicPorts?: Port[] | null;
}
export interface Port {
    Label: string;
    Value: number;
    To?: number;
    HostIP?: string;
    HostNetwork?: string;
}
export interface Service {
    Name?: string;
    Provider?: string;
    Tags?: string[] | null;
    CanaryTags?: string[] | null;
    PortLabel?: string;
    Address?: string;
    AddressMode?: string;
    OnUpdate?: string;
    Connect?: {
        Native?: boolean;
        SidecarService?: {
            Port?: string;
        } | null;
        Gateway?: unknown;
    } | null;
    Checks?: ServiceCheck[] | null;
}
export interface ServiceCheck {
    Name?: string;
    Type?: string;
    Path?: string;
    PortLabel?: string;
    OnUpdate?: string;
    Interval?: number;
    Timeout?: number;
}
export interface Evaluation {
    ID: string;
    JobID: string;
    Status: 'pending' | 'blocked' | 'complete' | 'failed' | 'canceled';
    StatusDescription?: string;
    TriggeredBy: string;
    WaitUntil?: string;
    NextEval?: string;
    JobModifyIndex?: number;
    FailedTGAllocs?: Record<string, PlacementMetrics> | null;
    QueuedAllocations?: Record<string, number> | null;
    CreateIndex: number;
    ModifyIndex: number;
}
export interface PlacementMetrics {
    NodesEvaluated: number;
    NodesFiltered?: number;
    NodesExhausted?: number;
    NodesAvailable?: Record<string, number> | null;
    ClassFiltered?: Record<string, number> | null;
    ConstraintFiltered?: Record<string, number> | null;
    DimensionExhausted?: Record<string, number> | null;
    QuotaExhausted?: string[] | null;
    CoalescedFailures?: number;
}
export interface Deployment {
    ID: string;
    JobID: string;
    JobVersion: number;
    JobCreateIndex: number;
    Status: string;
    StatusDescription: string;
    TaskGroups: Record<string, DeploymentGroup | null> | null;
    CreateIndex: number;
    ModifyIndex: number;
}
export interface DeploymentGroup {
    AutoPromote: boolean;
    AutoRevert?: boolean;
    ProgressDeadline?: number;
    RequireProgressBy?: string;
    Promoted: boolean;
    DesiredCanaries: number;
    DesiredTotal: number;
    PlacedCanaries: string[] | null;
    PlacedAllocs: number;
    HealthyAllocs: number;
    UnhealthyAllocs: number;
}
export interface Allocation {
    ID: string;
    Name: string;
    Namespace?: string;
    JobID: string;
    JobVersion: number;
    EvalID: string;
    TaskGroup: string;
    NodeID: string;
    NodeName: string;
    DesiredStatus: 'run' | 'stop' | 'evict';
    DesiredDescription?: string;
    ClientStatus: 'pending' | 'running' | 'complete' | 'failed' | 'lost' | 'unknown';
    ClientDescription?: string;
    DeploymentStatus?: {
        Healthy: boolean | null;
        Canary?: boolean;
        Timestamp?: string;
        ModifyIndex?: number;
    } | null;
    NetworkStatus?: {
        Address?: string;
        AddressIPv6?: string;
    } | null;
    TaskStates?: Record<string, TaskState> | null;
    NextAllocation?: string;
    FollowupEvalID?: string;
    RescheduleTracker?: {
        Events?: {
            RescheduleTime: number;
        }[] | null;
    } | null;
    AllocatedResources?: {
        Shared?: {
            Ports?: Port[] | null;
            Networks?: Network[] | null;
        } | null;
        Tasks?: Record<string, {
            Networks?: Network[] | null;
        }> | null;
    } | null;
    CreateIndex: number;
    ModifyIndex: number;
    ModifyTime: number;
}
export interface TaskState {
    State: 'pending' | 'running' | 'dead';
    Failed: boolean;
    Restarts: number;
    StartedAt?: string | null;
    FinishedAt?: string | null;
    LastRestart?: string | null;
    Events?: TaskEvent[] | null;
}
export interface TaskEvent {
    Type: string;
    Time: number;
    DisplayMessage?: string;
    ExitCode?: number;
    Details?: Record<string, string> | null;
}
export interface NodeStub {
    ID: string;
    Name: string;
    Datacenter: string;
    NodePool?: string;
    NodeClass?: string;
    Status: string;
    SchedulingEligibility: string;
    Drain?: boolean;
    Drivers?: Record<string, {
        Detected: boolean;
        Healthy: boolean;
    }> | null;
    ModifyIndex: number;
}
export interface Node extends NodeStub {
    Attributes?: Record<string, string> | null;
    Meta?: Record<string, string> | null;
    HostVolumes?: Record<string, unknown> | null;
}
export interface Registration {
    ID: string;
    ServiceName: string;
    JobID: string;
    AllocID: string;
    Address: string;
    Port: number;
}
/** The flags of `nomad job run` that only the server acts on. */
export interface RegisterFlags {
    PolicyOverride?: boolean;
    PreserveResources?: boolean;
    EvalPriority?: number;
}
/** Nomad's answer to registering, reverting or stopping a job. */
export interface WriteReply {
    EvalID: string;
    EvalCreateIndex: number;
    JobModifyIndex: number;
    Warnings?: string;
}
export interface Plan {
    JobModifyIndex: number;
    Diff: Diff | null;
    Annotations: {
        DesiredTGUpdates: Record<string, Record<string, number>> | null;
    } | null;
    FailedTGAllocs: Record<string, PlacementMetrics> | null;
    Warnings?: string;
}
export type DiffType = 'None' | 'Added' | 'Deleted' | 'Edited';
/** A job, a group, a task or a block within one. */
export interface Diff {
    Type: DiffType;
    ID?: string;
    Name?: string;
    Fields?: {
        Type: DiffType;
        Name: string;
        Old: string;
        New: string;
        Annotations?: string[] | null;
    }[] | null;
    Objects?: Diff[] | null;
    TaskGroups?: Diff[] | null;
    Tasks?: Diff[] | null;
    Updates?: Record<string, number> | null;
    Annotations?: string[] | null;
}
export interface DispatchReply {
    DispatchedJobID: string;
    EvalID: string;
}
