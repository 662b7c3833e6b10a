// Atelectasis
// column: Atelectasis
// definition: Part or all of a lung is less inflated than it should be; volume loss counts if it is in a lobe.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'atelectasis'})
RETURN f.id AS finding
