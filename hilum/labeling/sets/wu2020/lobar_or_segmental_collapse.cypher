// Lobar or segmental collapse
// definition: A whole segment, lobe or lung has lost its air.
// denied_by: atelectasis
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lobar_collapse'})
RETURN f.id AS finding
