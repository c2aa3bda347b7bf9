//! Jolt's constraints. All `unsafe` is calls into its C API.

use super::{lift_vector, vector, written};
use oxijolt_sys::*;
use workloads::glam::Vec3;
use workloads::{Joint, JointKind, Motor};

const LOCAL: JPH_ConstraintSpace = JPH_ConstraintSpace_LocalToBodyCOM;

/// Jointed bodies share a collision group, in which a table keeps each joint's pair from colliding.
pub fn add_all(system: *mut JPH_PhysicsSystem, joints: &[Joint], ids: &[*mut JPH_Body]) {
    let Some(last) = joints.iter().flat_map(|joint| joint.bodies).max() else { return };
    unsafe {
        let table = JPH_GroupFilterTable_Create(last as u32 + 1);
        for &Joint { kind, bodies, anchors } in joints {
            for index in bodies {
                let group = JPH_CollisionGroup { groupFilter: table.cast(), groupID: 0, subGroupID: index as _ };
                JPH_Body_SetCollisionGroup(ids[index], &group);
            }
            JPH_GroupFilterTable_DisableCollision(table, bodies[0] as _, bodies[1] as _);
            let bodies = bodies.map(|index| ids[index]);
            let center = |body| lift_vector(written(|out| JPH_Shape_GetCenterOfMass(JPH_Body_GetShape(body), out)));
            let points = [0, 1].map(|side| vector(anchors[side] - center(bodies[side])));
            JPH_PhysicsSystem_AddConstraint(system, create(kind, bodies, points));
        }
    }
}

fn limit(settings: &mut JPH_MotorSettings, Motor { max_force, .. }: Motor) {
    (settings.minForceLimit, settings.maxForceLimit) = (-max_force, max_force);
    (settings.minTorqueLimit, settings.maxTorqueLimit) = (-max_force, max_force);
}

/// The points are from each body's centre of mass.
fn create(kind: JointKind, [a, b]: [*mut JPH_Body; 2], points: [JPH_Vec3; 2]) -> *mut JPH_Constraint {
    let [x, y, z] = Vec3::AXES.map(|axis| [vector(kind.frame() * axis); 2]);
    unsafe {
        match kind {
            JointKind::Weld => {
                let mut def = written(|def| JPH_FixedConstraintSettings_Init(def));
                (def.space, [def.point1, def.point2]) = (LOCAL, points);
                JPH_FixedConstraint_Create(&def, a, b).cast()
            }
            JointKind::Hinge { limits, motor } => {
                let mut def = written(|def| JPH_HingeConstraintSettings_Init(def));
                (def.space, [def.point1, def.point2]) = (LOCAL, points);
                ([def.hingeAxis1, def.hingeAxis2], [def.normalAxis1, def.normalAxis2]) = (z, x);
                [def.limitsMin, def.limitsMax] = limits.unwrap_or([def.limitsMin, def.limitsMax]);
                motor.inspect(|&motor| limit(&mut def.motorSettings, motor));
                let hinge = JPH_HingeConstraint_Create(&def, a, b);
                if let Some(motor) = motor {
                    JPH_HingeConstraint_SetMotorState(hinge, JPH_MotorState_Velocity);
                    JPH_HingeConstraint_SetTargetAngularVelocity(hinge, motor.speed);
                }
                hinge.cast()
            }
            JointKind::Slider { limits, motor } => {
                let mut def = written(|def| JPH_SliderConstraintSettings_Init(def));
                (def.space, [def.point1, def.point2], [def.limitsMin, def.limitsMax]) = (LOCAL, points, limits);
                ([def.sliderAxis1, def.sliderAxis2], [def.normalAxis1, def.normalAxis2]) = (x, y);
                motor.inspect(|&motor| limit(&mut def.motorSettings, motor));
                let slider = JPH_SliderConstraint_Create(&def, a, b);
                if let Some(motor) = motor {
                    JPH_SliderConstraint_SetMotorState(slider, JPH_MotorState_Velocity);
                    JPH_SliderConstraint_SetTargetVelocity(slider, motor.speed);
                }
                slider.cast()
            }
            JointKind::Rod { length } | JointKind::Rope { length } => {
                let mut def = written(|def| JPH_DistanceConstraintSettings_Init(def));
                (def.space, [def.point1, def.point2], def.maxDistance) = (LOCAL, points, length);
                def.minDistance = if matches!(kind, JointKind::Rod { .. }) { length } else { 0.0 };
                JPH_DistanceConstraint_Create(&def, a, b).cast()
            }
            JointKind::Socket => {
                let mut def = written(|def| JPH_PointConstraintSettings_Init(def));
                (def.space, [def.point1, def.point2]) = (LOCAL, points);
                JPH_PointConstraint_Create(&def, a, b).cast()
            }
            JointKind::Cone { half_angle } => {
                let mut def = written(|def| JPH_ConeConstraintSettings_Init(def));
                (def.space, [def.point1, def.point2]) = (LOCAL, points);
                ([def.twistAxis1, def.twistAxis2], def.halfConeAngle) = (z, half_angle);
                JPH_ConeConstraint_Create(&def, a, b).cast()
            }
            // Only about its own X does a six-DOF constraint turn without end, so that is the axle.
            JointKind::Wheel { limits, frequency, damping_ratio, motor } => {
                let (travel, spin) = (JPH_SixDOFConstraintAxis_TranslationY, JPH_SixDOFConstraintAxis_RotationX);
                let mut def = written(|def| JPH_SixDOFConstraintSettings_Init(def));
                (def.space, [def.position1, def.position2]) = (LOCAL, points);
                ([def.axisX1, def.axisX2], [def.axisY1, def.axisY2]) = (z, x);
                for axis in (0..6).filter(|&axis| axis != travel && axis != spin) {
                    JPH_SixDOFConstraintSettings_MakeFixedAxis(&mut def, axis);
                }
                [def.limitMin[travel as usize], def.limitMax[travel as usize]] = limits;
                let spring = &mut def.motorSettings[travel as usize].springSettings;
                (spring.frequencyOrStiffness, spring.damping) = (frequency, damping_ratio);
                limit(&mut def.motorSettings[spin as usize], motor);
                let wheel = JPH_SixDOFConstraint_Create(&def, a, b);
                JPH_SixDOFConstraint_SetMotorState(wheel, travel, JPH_MotorState_Position);
                JPH_SixDOFConstraint_SetMotorState(wheel, spin, JPH_MotorState_Velocity);
                JPH_SixDOFConstraint_SetTargetAngularVelocityCS(wheel, &mut vector(motor.speed * Vec3::X));
                wheel.cast()
            }
        }
    }
}
