// Pacemaker implant
// definition: A cardiac pacemaker or defibrillator, or its leads, is in the body.
// denied_by: support_device
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pacemaker'})
RETURN f.id AS finding
