use crate::*;
use bevy_cairn::{BrokenJoint, Hit, SleepChange};

#[test]
fn a_landing_is_one_message() {
    let mut app = game();
    let (ground, body) = (spawn(&mut app, floor()), spawn(&mut app, crate_at(0.0, 1.0)));
    let contacts = messages::<Contact>(&mut app, 100);
    assert_eq!(contacts.iter().map(|it| (it.phase, it.a, it.b)).collect::<Vec<_>>(), [(Phase::Enter, ground, body)]);
    assert_near(contacts[0].normal.to_bevy(), [0.0, 1.0, 0.0], 1e-4);
}

#[test]
fn an_observer_collects_a_coin() {
    #[derive(Resource, Default)]
    struct Left(Vec<Entity>);
    let mut app = game();
    app.init_resource::<Left>();
    let coin = spawn(&mut app, Collider3D::new(ColliderPart { sensor: true, ..ColliderShape::ball(0.5).into() }));
    let body = spawn(&mut app, crate_at(0.0, 2.0));
    app.world_mut()
        .entity_mut(body)
        .observe(|started: On<ContactStarted>, mut commands: Commands| commands.entity(started.contact.b).despawn())
        .observe(|ended: On<ContactEnded>, mut left: ResMut<Left>| left.0.push(ended.contact.b));
    run(&mut app, 40);
    assert!(app.world().get_entity(coin).is_err());
    assert_eq!(app.world().resource::<Left>().0, [coin]);
}

#[test]
fn hits_sleep_and_broken_joints_are_messages() {
    let scene = || {
        let mut app = game();
        let part = ColliderPart { hit_events: true, ..ColliderShape::cuboid(9.0, 1.0, 9.0).into() };
        let (ground, body) = (spawn(&mut app, Collider3D::new(part)), spawn(&mut app, crate_at(0.0, 3.0)));
        let joint = spawn(&mut app, Joint::<D3>::from(JointDef::new(JointKind::Fixed, ground, body).break_force(1.0)));
        (app, body, joint)
    };
    let (mut app, _, joint) = scene();
    assert_eq!(messages::<BrokenJoint>(&mut app, 5).iter().map(|it| it.entity).collect::<Vec<_>>(), [joint]);
    let hits = messages::<Hit>(&mut scene().0, 60);
    assert!((hits[0].speed - (2.0_f32 * 9.81 * 2.0).sqrt()).abs() < 0.3);
    let (mut app, body, _) = scene();
    let changes = messages::<SleepChange>(&mut app, 150);
    assert_eq!(changes.iter().map(|it| (it.entity, it.asleep)).collect::<Vec<_>>(), [(body, true)]);
}
