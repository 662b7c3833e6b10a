// Tubes in the airway
// definition: An endotracheal or a tracheostomy tube.
// denied_by: support_device
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'airway_tube'})
RETURN f.id AS finding
